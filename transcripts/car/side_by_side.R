# Coefficients side by side, and ellipses from a formula or for combinations.
suppressMessages(library(car))
small <- lm(mpg ~ wt + hp, mtcars)
compareCoefs(small, update(small, . ~ . + I(wt + hp) + qsec))
compareCoefs(small, update(small, I(mpg - 37.2) ~ .), zvals = TRUE, pvals = TRUE)
compareCoefs(small, small, vcov. = list(vcov, hccm))
head(confidenceEllipse(small, L = c("wt + hp", "wt - hp"), draw = FALSE), 3)
rings <- dataEllipse(mpg ~ wt | am, data = transform(mtcars, am = factor(am)), levels = 0.8)
lapply(rings, head, 2)
head(crPlot(small, "wt", order = 2), 3)

# Diagnostic plots by groups print no tests.
by_engine <- lm(mpg ~ wt + engine, transform(mtcars, engine = factor(vs)))
residualPlots(by_engine, ~ wt | engine)
suppressWarnings(mmps(by_engine, ~ wt | engine))
with(airquality, invTranPlot(Wind, Ozone))
