# What layers compute: statistics, positions and mapped scales
library(ggplot2)
p <- ggplot(mtcars, aes(wt, mpg))
head(layer_data(p + geom_point(aes(colour = factor(cyl), size = hp))), 3)
layer_data(p + geom_smooth(method = "lm", formula = y ~ poly(x, 2), n = 3))
layer_data(ggplot(mtcars, aes(wt, am)) + geom_smooth(method = "glm", method.args = list(family = binomial), n = 3))[1:5]
layer_data(ggplot(mtcars, aes(mpg)) + geom_histogram(binwidth = 10, boundary = 0))
layer_data(ggplot(mtcars, aes(factor(am))) + geom_bar())
layer_data(ggplot(mtcars, aes(factor(am))) + geom_bar(aes(fill = factor(vs)), position = "dodge"))[c("count", "group", "fill")]
layer_data(ggplot(mtcars, aes(factor(am), label = after_stat(count))) + geom_text(stat = "count"))$label
layer_data(ggplot(mtcars, aes(mpg)) + geom_density(n = 4))[1:3]
layer_data(ggplot(PlantGrowth, aes(group, weight)) + stat_summary(fun.data = mean_se))
layer_data(ggplot(InsectSprays, aes(count, spray)) + geom_boxplot())[c("xlower", "xmiddle", "xupper", "outliers")]
violins <- layer_data(ggplot(PlantGrowth, aes(group, weight)) + geom_violin())
violins$y[!is.na(violins$quantile)]
layer_data(ggplot(women, aes(sample = weight)) + stat_qq_line())[c("slope", "intercept")]
layer_data(ggplot(BOD, aes(demand)) + stat_ecdf(pad = FALSE))$y
layer_data(p + stat_ellipse(segments = 3, type = "norm"))[c("x", "y")]
layer_data(p + geom_bin_2d(bins = 3))$count
set.seed(7)
head(layer_data(p + geom_jitter(width = 0.1))[c("x", "y")], 2)
runif(1)
unique(layer_data(ggplot(mpg, aes(displ, hwy, colour = cty)) + geom_point() + scale_colour_fermenter())$colour)
layer_data(p + geom_text(aes(label = cyl)) + theme_bw(22))$size[1]
ggplot_build(p + facet_wrap(~carb, dir = "v"))$layout$layout[1:3]
layer_scales(p + geom_point() + scale_x_log10())$x$range$range
