opening <- as.Date("2023-05-17")
for (days in c(2, 12, 40, 160, 700, 5000)) print(pretty(opening + c(0, days)))
attr(pretty(opening + c(0, 160)), "labels")
pretty(as.POSIXct("2023-05-17 09:41:10", tz = "UTC") + c(0, 4000))
visits <- opening + c(0, 14, 15, 19, 44, 45, 70)
hist(visits, "months", plot = FALSE)[c("breaks", "counts")]
hist(visits, "weeks", plot = FALSE)$counts

flag <- as.raster(matrix(c(0, 0.5, 1, 1), 2))
flag[1, ] <- "red"
flag
flag[, 2]
plot(flag)
kept <- recordPlot()
class(kept)
replayPlot(kept)
print(smoothScatter(c(rep(1:5, 20), 30), c(rep(1:4, 25), 30), nrpoints = 1, ret.selection = TRUE))
