# Robust scatter, correspondence analysis and scaling
library(MASS)
cov.trob(stackloss)
hubers(chem)
hubers(chem, mu = 3.68)
corresp(caith)
corresp(caith, nf=2)
sw <- dist(as.matrix(swiss[,-1]))
s <- sammon(sw); s$stress
i <- isoMDS(sw); i$stress
str(Shepard(sw, cmdscale(sw)))
c(width.SJ(geyser$duration), bcv(geyser$duration))
con2tr(kde2d(cars$speed, cars$dist, n = 2))
