# The parts of a plot, themes, units and arrangements
library(ggplot2)
library(gridExtra)
p <- ggplot(BOD, aes(Time, demand)) + geom_line(aes(colour = "a")) + facet_wrap(~Time) + labs(x = "Days")
summary(p)
p@labels
dim(p@data)
geom_smooth(method = "lm", se = FALSE)
geom_hline(yintercept = 0)
ylim(0, 20)
calc_element("axis.text.x", theme_bw(15))$size
calc_element("plot.title", theme_grey() + theme(text = element_text(colour = "navy")))$colour
margin(1, 2, 3, 4)
unit(1, "cm") + unit(2, "cm")
grid::unit.c(unit(1, "cm"), unit(2, "lines"))[2]
q <- ggplot(BOD, aes(Time, demand)) + geom_point()
print(grid.arrange(q, q, q, layout_matrix = rbind(c(1, 1), c(2, 3))))
length(marrangeGrob(list(q, q, q), nrow = 1, ncol = 2))
