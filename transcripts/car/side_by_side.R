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

# Predictions with robust standard errors.
Predict(by_engine, data.frame(wt = 2:3, engine = "1"), se.fit = TRUE, interval = "prediction", vcov. = hccm)
head(Predict(small, interval = "confidence", level = 0.9, vcov. = hccm(small, type = "hc1")), 2)
Predict(small, data.frame(wt = 3, hp = 100), interval = "confidence")
