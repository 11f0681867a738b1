# Ordinal regression and its profiles
library(MASS)
h <- polr(Sat ~ Infl + Type + Cont, weights = Freq, data = housing, Hess=TRUE)
summary(h, digits=3)
dropterm(h, test="Chisq")
head(model.frame(h))
round(confint(h), 4)
round(confint(profile(h, "ContHigh"), "ContHigh"), 4)
round(head(fitted(h), 3), 4)
