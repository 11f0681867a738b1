library(ggplot2)
runs <- data.frame(start = hms::hms(hours = c(6, 9, 13, 20)), km = c(5, 12, 8, 3), shoe = c("a", "b", "a", "b"))
base <- ggplot(runs, aes(start, km))

get_guide_data(base + geom_point(), "x")$.label
get_guide_data(base + geom_point() + scale_x_time(date_labels = "%H.%M"), "x")$.label

# NULL removes an inherited aesthetic.
rest <- data.frame(from = 30000, to = 40000)
aes(NULL, y = NULL, xmin = from)
layer_data(base + geom_rect(aes(NULL, NULL, xmin = from, xmax = to), rest, ymin = 0, ymax = 9))$xmax

inked <- theme_bw(ink = "darkgreen", paper = "ivory")
calc_element("axis.text", inked)@colour
unique(layer_data(base + geom_col() + inked)$fill)
unique(layer_data(base + geom_point() + theme(geom = element_geom(ink = "red")))$colour)

layer_data(base + stat_manual(fun = function(d) d[d$y > 6, ]))$y
layer_data(base + geom_point(aes(shape = km)) + scale_shape_binned(breaks = c(4, 10)))$shape
layer_data(base + geom_point(aes(colour = shoe)) + discrete_scale("colour", palette = rainbow))$colour
base + geom_line(aes(colour = shoe), key_glyph = draw_key_rect)
get_alt_text(base + labs(alt = "Four runs"))
scales::col_bin("Greens", c(0, 20), 4)(runs$km)
scales::col_quantile(c("white", "black"), NULL, 2)(runs$km)

# Parts print when a + is left out.
theme(plot.title = element_text(size = rel(2), margin = margin(t = 4)), axis.line.y = element_line("grey"))
theme(strip.text = element_blank(), legend.position = "top")
element_rect(fill = "ivory")
geom_boxplot(outlier.size = 3, varwidth = TRUE)
names((base + geom_point() + geom_line() + geom_point())$layers)
scales::label_math(2^.x)(c(3, NA))

layer_data(base + geom_ribbon(aes(ymin = km - 1, ymax = km + 1)))$y
length(c(geom_point(), geom_line()))
