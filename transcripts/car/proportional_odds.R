# Brant's test of equal slopes.
set.seed(8)
panel <- data.frame(age = runif(200, 20, 70), city = gl(2, 100))
panel$mood <- cut(panel$age / 20 + (panel$city == 2) + rlogis(200), c(-Inf, 1.5, 2.5, 4, Inf), 1:4)
car::poTest(MASS::polr(mood ~ age + city, panel))
car::Tapply(age ~ city, mean, panel)
