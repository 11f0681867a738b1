# Run by GNU R in this folder, it writes from_r.RData and prints the expected numbers.
linear <- lm(mpg ~ wt + factor(cyl), mtcars)
logistic <- glm(am ~ wt, binomial, mtcars)
scale_by <- compiler::cmpfun(function(x, by = 2) { for (i in 1:2) x <- x * by; x })
compact <- list(1:1000, as.character(1:3), sort(c(2, 1)), iconv("é", "UTF-8", "latin1"))
save(linear, logistic, scale_by, compact, file = "from_r.RData", compress = "bzip2")
cat(coef(summary(linear))[2, 2], predict(linear, data.frame(wt = 3, cyl = 6)), "\n")
cat(coef(summary(logistic))[2, 2], predict(logistic, data.frame(wt = 3), type = "response"), "\n")
