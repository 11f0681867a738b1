"""What the plots of fitted models put on the page."""

import pytest

from rlite import Session
from rlite.render.page import Points

SAVINGS = "fit <- lm(sr ~ ., LifeCycleSavings)"
CARS = "library(glmnet); x <- as.matrix(mtcars[-1]); y <- mtcars$mpg"


def pages(code):
    session = Session()
    session.run(code)
    return session.plots


def test_the_six_diagnostic_plots_name_the_extreme_cases():
    drawn = [set(page.texts()) for page in pages(f"{SAVINGS}; plot(fit, which = 1:6)")]
    assert len(drawn) == 6
    assert all({"Zambia", "Chile", "Philippines"} <= texts for texts in drawn[:3])
    assert all({"Libya", "Japan", "Zambia"} <= texts and "Chile" not in texts for texts in drawn[3:])


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("plot(aov(breaks ~ wool + tension, warpbreaks), 5)", {"Factor Level Combinations", "wool :"}),
        ("termplot(lm(mpg ~ factor(cyl), mtcars))", {"cyl", "Partial for factor(cyl)", "8"}),
        ("plot(TukeyHSD(aov(weight ~ group, PlantGrowth)))", {"trt1-ctrl", "trt2-trt1"}),
        ("plot(leaps::regsubsets(mpg ~ ., mtcars))", {"bic", "-47", "-34", "qsec"}),
        (f"{CARS}; plot(glmnet(x, y), 'norm')", {"L1 Norm", "Coefficients"}),
        (f"{SAVINGS}; MASS::boxcox(fit)", {"log-Likelihood", " 95%"}),
        ("plot(MASS::lda(Species ~ ., iris))", {"LD1", "setosa", "virginica"}),
        ("MASS::parcoord(trees, var.label = TRUE)", {"Girth", "Volume", "20.6"}),
        ("biplot(MASS::corresp(MASS::caith, nf = 2))", {"blue", "fair"}),
        ("boot::glm.diag.plots(glm(carb ~ wt, poisson, mtcars))", {"Linear predictor", "Cook statistic"}),
        ("plot(boot::boot(cars$dist, function(d, i) mean(d[i]), 50))", {"Histogram of t", "t*"}),
    ],
)
def test_a_model_plot_has_its_labels(code, texts):
    assert texts <= set(pages(code)[-1].texts())


def test_the_cross_validation_curve_is_lowest_at_the_chosen_penalty():
    session = Session()
    session.run(f"{CARS}; cv <- cv.glmnet(x, y, foldid = rep(1:4, 8), nlambda = 20); plot(cv)")
    (curve,) = session.plots[-1].of_kind(Points)
    assert curve.y.argmin() + 1 == session.eval("cv$index[1]")
