# Discriminant analysis and ordinal regression
library(MASS)
z <- lda(Species ~ ., iris)
z
lapply(predict(z, iris[c(1, 71, 134), ]), print, digits = 5)[0]
table(predict(z)$class, iris$Species)
train <- Pima.tr$age < 40
p <- lda(type ~ glu + bmi, Pima.tr, subset = train, prior = c(0.5, 0.5))
p
head(predict(p)$posterior, 3)
lda(factor(cyl) ~ mpg + wt + factor(am), mtcars, method = "mle")
lda(iris[1:4], iris$Species)
lda(as.matrix(crabs[4:8]), crabs$sp)$call
predict(lda(iris[1:2], iris$Species), c(5, 3))
head(lda(Species ~ Sepal.Length + Sepal.Width, iris, CV = TRUE)$posterior[51:55, ])
head(qda(Species ~ Sepal.Length + Sepal.Width, iris, CV = TRUE)$posterior[51:55, ])
predict(qda(type ~ glu + bmi, Pima.tr), Pima.te[1:3, ])
tryCatch(qda(factor(carb) ~ mpg + wt, mtcars), error = conditionMessage)
tryCatch(lda(am ~ wt + I(am * 2), mtcars), error = conditionMessage)
h <- polr(Sat ~ Infl + Type + Cont, housing, Freq, Hess = TRUE)
summary(h)
confint(h)
coef(summary(h))
drop1(h, test = "Chisq")
predict(h, housing[c(1, 40, 70), ])
update(h, method = "probit")
update(h, method = "cloglog")
polr(factor(gear) ~ mpg + hp, mtcars)
polr(Sat ~ 1, housing, Freq)
stepAIC(h, ~ .^2, trace = 0)$anova
