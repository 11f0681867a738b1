library(dslabs)
library(readr)
folder <- system.file("extdata", package = "dslabs")
head(read.csv(file.path(folder, "olive.csv")), 2)
read_csv(readr_example("chickens.csv"))
spec_csv(readr_example("mini-gapminder-asia.csv"))
system.file("extdata", "absent.csv", package = "dslabs")
ds_theme_set()
library(ggplot2)
ds_theme_set(base_size = 14)
calc_element("plot.title", theme_get())$face
theme_get()$text$size
