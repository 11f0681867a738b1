# Log-linear models from a data frame with an offset or repeated cells; simulation, updating and writing.
library(MASS)
claims <- expand.grid(zone = c("north", "south"), age = c("young", "middle", "old"))
claims$policies <- c(120, 80, 400, 350, 210, 90)
claims$count <- c(19, 8, 31, 35, 12, 9)
loglm(count ~ zone + age + offset(log(policies)), claims)
twice <- loglm(count ~ zone + age, rbind(claims, transform(claims, count = count + 1:6)), fitted = TRUE)
twice
names(dimnames(fitted(twice)))
write.matrix(claims[1:2, ], sep = ",")
write.matrix(diag(2) / 4)

update(lda(Species ~ ., iris), . ~ . - Sepal.Width)$call

gears <- polr(factor(gear) ~ mpg, mtcars)
head(simulate(gears, 2, seed = 4))
pairs(profile(glm(count ~ zone + offset(log(policies)), poisson, claims)))
plot(corresp(xtabs(count ~ zone + age, claims)))
