# Best subsets by each method
library(leaps)
st <- data.frame(state.x77, row.names=state.abb)
b <- regsubsets(Life.Exp ~ ., data=st); rs <- summary(b)
rs$which
rs$outmat
50*log(rs$rss/50) + (2:8)*2
summary(regsubsets(Life.Exp ~ ., data=st, nbest=2, nvmax=3))
summary(regsubsets(Life.Exp ~ ., data=st, nbest=3, method="forward", nvmax=3))$outmat
summary(regsubsets(Life.Exp ~ ., data=st, nbest=3, method="backward", nvmax=3))$outmat
summary(regsubsets(Life.Exp ~ ., data=st, force.in="Area", force.out=1))
summary(regsubsets(Life.Exp ~ ., data=st, subset=-2))$cp
summary(regsubsets(Life.Exp ~ ., data=st, intercept=FALSE))$rss
summary(regsubsets(st[,-4], st$Life.Exp, nvmax=NULL), matrix.logical=TRUE)
summary(regsubsets(Ozone ~ ., airquality))$bic
summary(regsubsets(mpg ~ wt*hp + factor(cyl) + poly(qsec,2), mtcars))
coef(b, 1:3)
vcov(b, 2)
with(rs, data.frame(rsq, adjr2, cp, bic, outmat))
l <- leaps(st[,-4], st$Life.Exp, nbest=2); l
leaps(st[,1:3], st$Life.Exp, method="adjr2", names=names(st)[1:3])
summary(regsubsets(Salary ~ ., ISLR::Hitters, nvmax=6, method="seqrep"))$rss
summary(regsubsets(Fertility ~ ., swiss, method="seqrep"))$outmat
summary(regsubsets(mpg ~ ., mtcars, subset=cyl > 4))$cp
summary(regsubsets(mpg ~ ., mtcars, weights=mtcars$wt))$cp
