# Sequential replacement can miss the best subset, and misses it where R does.
library(leaps)
summary(regsubsets(hp ~ ., mtcars, method = "seqrep", nvmax = 9))$outmat
