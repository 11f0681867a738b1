# A pipe may end in return(), which leaves only the pipe
library(magrittr)
loss <- function(centre) (c(2, 3, 7) - centre)^2 %>% sum() %>% return()
loss(4)
goes_on <- function() {
  1 %>% return()
  2
}
goes_on()
