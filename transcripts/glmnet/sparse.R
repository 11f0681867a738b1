# The sparse matrix of coefficients
library(glmnet)
x <- as.matrix(mtcars[, -1]); y <- mtcars$mpg
fit <- glmnet(x, y)
b <- coef(fit, s = 1)
b
class(b)
isS4(b)
length(b)
dim(b); nrow(b); rownames(b); colnames(b); dimnames(b)
b[,1]
b[2]
b[2:3]
b[2,]
b[2,1]
b[-1,,drop=FALSE]
b["wt",]
b[b!=0]
b[b[,1]!=0,]
b != 0
b == 0
sum(b != 0)
sum(b == 0)
which(b != 0)
which(b != 0, arr.ind=TRUE)
b+1
exp(b)
round(b, 2)
sum(abs(b))
max(b); range(b); mean(b)
t(b)
drop(b)
as.matrix(b)
as.vector(b)
as.numeric(b)
as.data.frame(as.matrix(b))
data.frame(name = b@Dimnames[[1]][b@i + 1], coefficient = b@x)
b@p; b@Dim
summary(b)
str(b)
head(b)
tail(b, 2)
cbind(b, coef(fit, s=0.1))
cbind(ols = coef(lm(y~x)), b)
rbind(b, 1)
head(cbind(1, x) %*% b)
as.vector(cbind(1, x) %*% b)[1:3]
colSums(coef(fit) != 0)
rowSums(coef(fit) != 0)
apply(coef(fit), 2, function(v) sum(v != 0))
coef(fit)[, 1:4]
coef(fit, s = c(2, 1, .1))
fit$beta[, 10]
dim(fit$beta)
b[order(abs(b), decreasing=TRUE),]
ifelse(b[,1]==0, "no", "yes")
colnames(b) <- "lasso"; b
b[2] <- 0; b
round(coef(fit, s = 1), 1)
