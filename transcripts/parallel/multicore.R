library(parallel)
unlist(mclapply(c(a = 1, b = 4, c = 9), sqrt, mc.cores = 2))
fits <- mclapply(split(mtcars, mtcars$am), function(d) glm(vs ~ wt, binomial, d))
round(sapply(fits, coef), 3)
round(predict(fits[[1]], data.frame(wt = 3), type = "response"), 3)
adders <- mclapply(1:2, function(n) function(x) x + n)
adders[[2]](10)

# A worker's assignments stay with it
count <- 0
invisible(mclapply(1:2, function(i) count <<- count + 1))
count

RNGkind("L'Ecuyer-CMRG")
set.seed(11)
unlist(mclapply(1:5, function(i) rnorm(1), mc.cores = 2))
unlist(mclapply(1:5, function(i) rnorm(1), mc.cores = 2, mc.preschedule = FALSE))
unlist(mclapply(1:2, function(i) runif(1), mc.set.seed = FALSE))
pvec(1:7, function(x) x + runif(length(x)), mc.cores = 3)
mcmapply(function(n, mean) round(mean(rnorm(n, mean)), 2), c(small = 5, large = 50), 1:2)
runif(1)

mclapply(1:4, function(i) if (i == 2) stop("no good") else i)[1:2]
x <- mclapply(1:3, function(i) if (i == 2) stop("no good") else i, mc.preschedule = FALSE)
sapply(x, class)
x <- mclapply(1:2, function(i) stop("no good"))
mclapply(1:2, sqrt, mc.cores = 0)
x <- mclapply(1:2, function(i) if (i == 2) print("from a worker"))
x <- mclapply(1:2, print, mc.silent = TRUE)
mcMap(rep, c("a", "b"), 2:1)
detectCores() >= 1
