# What the plotting functions give back
hist(mtcars$mpg, plot = FALSE)
hist(precip, "FD")$counts
hist(women$height, breaks = seq(58, 72, 2), right = FALSE)$counts
print(boxplot(Ozone ~ Month, airquality))
boxplot(precip)$out
boxplot(weight ~ feed, chickwts, subset = weight > 200)$n
boxplot.stats(precip, coef = 1)
print(barplot(VADeaths, beside = TRUE))
print(barplot(c(a = -1, b = 2), horiz = TRUE))
par("usr")
str(curve(x^2, 0, 1, n = 3))
print(plot(stepfun(1:2, c(1, 3, 2))))
str(qqnorm(precip[1:3]))
print(qqplot(1:5, c(2, 9, 4)))
print(spineplot(factor(am) ~ wt, mtcars))
trans3d(0.2, 0.7, 150, persp(volcano, theta = 30, phi = 20, expand = 0.5))
contourLines(1:2, 1:2, matrix(0:3, 2), levels = 1.5)
chull(cars)
extendrange(1:3)
