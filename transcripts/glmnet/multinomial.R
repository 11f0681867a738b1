# Several classes.
suppressMessages(library(glmnet))
set.seed(5)
x <- matrix(rnorm(360), 90, dimnames = list(NULL, c("a", "b", "c", "d")))
kind <- factor(max.col(cbind(x[, 1], x[, 2], -x[, 1]) + rnorm(270)), labels = c("ash", "elm", "oak"))
fit <- glmnet(x, kind, family = "multinomial", nlambda = 6, lambda.min.ratio = 0.05)
fit
fit$dfmat
lapply(coef(fit, s = 0.05), function(b) round(as.matrix(b), 4))
round(predict(fit, x[1:2, ], s = 0.05, type = "response"), 4)
predict(fit, x[1:3, ], s = c(0.1, 0.05), type = "class")
confusion.glmnet(fit, x, kind, s = 0.05)
round(unlist(assess.glmnet(fit, x, kind, s = 0.05)), 4)
cv.glmnet(x, kind, family = "multinomial", alpha = 0.5, foldid = rep(1:5, 18), nlambda = 20)
cv.glmnet(x, kind, family = "multinomial", foldid = rep(1:5, 18), nlambda = 20, type.measure = "class")
suppressWarnings(plot(fit))

survey <- data.frame(age = c(31, NA, 45, 52), town = c("Ayr", "Ely", NA, "Ayr"))
makeX(survey)
makeX(survey, data.frame(age = c(NA, 20), town = "Rye"), na.impute = TRUE)
