suppressMessages(library(car))
fit <- lm(cbind(Sepal.Length, Sepal.Width) ~ Species + Petal.Width, iris)
Anova(fit)
summary(Manova(fit, type = 3), test.statistic = c("Wilks", "Roy"))
linearHypothesis(fit, "Speciesversicolor = Speciesvirginica")
hours <- data.frame(hour = ordered(1:5))
within <- Anova(lm(cbind(pre.1, pre.2, pre.3, pre.4, pre.5) ~ treatment * gender, OBrienKaiser),
  idata = hours, idesign = ~hour)
within
summary(within, multivariate = FALSE)
