# Interpolation on a grid of twelve orders of magnitude
library(glmnet)
players <- na.omit(ISLR2::Hitters)
x <- model.matrix(Salary ~ ., players)[, -1]
path <- glmnet(x, players$Salary, lambda = 10^seq(10, -2, length = 100))
b <- predict(path, type = "coefficients", s = 9.3)[1:20, ]
signif(b[b != 0], 6)
