# Penalised logistic and Poisson regression
library(glmnet)
xb <- as.matrix(MASS::Pima.tr[,1:7]); yb <- MASS::Pima.tr$type
fb <- glmnet(xb, yb, family="binomial")
coef(fb, s=.02)
predict(fb, xb[1:3,], s=c(.05,.01), type="response")
predict(fb, xb[1:3,], s=c(.05,.01), type="class")
set.seed(2); cv.glmnet(xb, yb, family="binomial")
set.seed(2); cv.glmnet(xb, yb, family="binomial", type.measure="class")
set.seed(2); cvb <- cv.glmnet(xb, yb, family="binomial", type.measure="auc", alpha=0); cvb
coef(cvb)
assess.glmnet(fb, newx=xb, newy=yb, s=.02)
confusion.glmnet(fb, newx=xb, newy=yb, s=.02)
xp <- model.matrix(Days ~ ., MASS::quine)[,-1]; yp <- MASS::quine$Days
fp <- glmnet(xp, yp, family="poisson")
coef(fp, s=1)
predict(fp, xp[1:3,], s=1, type="response")
set.seed(3); cv.glmnet(xp, yp, family="poisson")
glmnet(xb, yb, family = "binomial", nlambda = 8)
glmnet(xp, yp, family = "poisson", nlambda = 8)
