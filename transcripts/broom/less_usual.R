# Tests in an ordinal model, a saved model, several classes, and new data for a curve.
library(broom)
tidy(MASS::polr(factor(gear) ~ mpg + factor(vs), mtcars, Hess = TRUE), p.values = TRUE)
tidy(MASS::polr(factor(gear) ~ factor(cyl), mtcars, Hess = TRUE), p.values = TRUE)
glance(lmtest::coeftest(lm(mpg ~ wt, mtcars), save = TRUE))
tidy(glmnet::glmnet(as.matrix(iris[1:4]), iris$Species, family = "multinomial", lambda = c(0.3, 0.1)))
augment(nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 1)), newdata = mtcars[1:2, c("mpg", "wt")])
