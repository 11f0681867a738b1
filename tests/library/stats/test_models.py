import pytest

from rlite import RError, Session

COUNTS = "fit <- glm(carb ~ wt, poisson, mtcars)\n"


def test_a_formula_of_too_many_terms_is_refused():
    with pytest.raises(RError, match="more than 100,000 terms"):
        Session().run('terms(as.formula(paste("y ~", paste0("x", 1:40, collapse = " * "))))')


def test_a_formula_may_list_thousands_of_terms():
    assert Session().run('cat(length(labels(terms(reformulate(paste0("x", 1:3000))))))') == "3000"


def test_a_fit_does_not_see_later_changes_to_its_data():
    code = """x <- as.numeric(1:5000); y <- sqrt(x)
        early <- lm(y ~ x, model = FALSE); expected <- lm(y ~ x)$effects + 0
        x[1] <- 100; y[2] <- 100
        cat(identical(early$effects, expected))"""
    assert Session().run(code) == "TRUE"


def test_one_formula_follows_the_columns_and_contrasts_of_each_call():
    code = """columns <- function(d) colnames(model.matrix(~ ., d))
        cat(columns(data.frame(a = 1)), columns(data.frame(b = gl(2, 1))), "")
        contr.treatment <- function(n) cbind(mine = 1:2)
        cat(columns(data.frame(b = gl(2, 1))))"""
    assert Session().run(code) == "(Intercept) a (Intercept) b2 (Intercept) bmine"


def test_an_updated_formula_keeps_the_parentheses_of_a_comparison():
    assert Session().run("update(y ~ (b > 2), . ~ . + c)") == "y ~ (b > 2) + c\n"


def test_r_4_2_shows_deviance_residuals():
    shown = "Deviance Residuals: \n    Min       1Q   Median       3Q      Max  \n-1.2925  -0.6149  -0.2383   0.4743"
    assert shown in Session("4.2").run(COUNTS + "summary(fit)")


def test_r_4_2_has_no_default_test_of_deviance():
    assert Session("4.2").run(COUNTS + "anova(fit)").endswith("wt    1    5.081        30     21.962\n")
