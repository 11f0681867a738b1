setClass("Person", representation(name = "character", age = "numeric"), prototype(age = NA_real_))
p <- new("Person", name = "Ann", age = 31)
p
isVirtualClass("Person"); isS4(p); is(p); is(p, "Person"); class(p); typeof(p); mode(p); length(p)
str(p)
p@age <- 32; slot(p, "age")
p@height
p$name
p[1]
p[[1]]
new("Person", nme = "x")
new("Person", name = 1)
new("Person")
getSlots("Person"); slotNames(p)
showClass("Person")
getClass("Person")
Student <- setClass("Student", contains = "Person", slots = c(school = "character", marks = "numeric"))
Student
s <- Student(name = "Bo", age = 20, school = "MIT", marks = c(1, 2.5))
s
is(s); is(s, "Person"); extends("Student", "Person"); extends("Student"); existsMethod("show", "Person")
getClass("Person")
showClass("Student")
as(s, "Person")
as(s, "Person") <- p; s
setGeneric("describe", function(x, ...) standardGeneric("describe"))
setMethod("describe", "Person", function(x, ...) cat("Person", x@name, "\n"))
setMethod("describe", "Student", function(x, ..., loud = FALSE) { callNextMethod(x, ...); cat("at", x@school, loud, "\n") })
describe(p); describe(s, loud = TRUE)
describe(1)
describe("a")
describe()
showMethods("describe")
isGeneric("describe"); hasMethod("describe", "Student"); is(describe); class(describe)
getMethod("describe", "Person")
getMethod("describe", "numeric")
setGeneric("name<-", function(x, value) standardGeneric("name<-"))
setMethod("name<-", "Person", function(x, value) { x@name <- value; validObject(x); x })
name(p) <- "Cy"; p@name
setValidity("Person", function(object) if (length(object@name) > 1) "one name only" else if (isTRUE(object@age < 0)) c("negative", "age") else TRUE)
new("Person", name = c("a", "b"))
Student(name = "a", age = -1)
name(p) <- c("a", "b")
p@age <- -3; validObject(p)
validObject(p, test = TRUE)
p <- initialize(p, age = 4)
setMethod("show", "Person", function(object) cat("<", object@name, ">\n"))
p; s; print(p); list(p, 1); format(p)
list(a = p)
cat(p)
summary(p)
setGeneric("summary")
setMethod("summary", "Person", function(object, ...) object@age)
summary(p); summary(1:4)
showMethods("summary")
setMethod("length", "Person", function(x) 99L); length(p)
setMethod("plot", "Person", function(x, y, ...) cat("plotting\n")); plot(p)
setMethod("mean", "Student", function(x, ...) mean(x@marks)); mean(s)
setMethod("nothing", "Person", function(x) 1)
setMethod("describe", "Nobody", function(x, ...) 1)
setClass("Money", slots = list(v = "numeric", unit = "character"), prototype = list(unit = "EUR"))
m <- new("Money", v = c(1.5, 2))
setMethod("+", signature("Money", "Money"), function(e1, e2) new("Money", v = e1@v + e2@v))
(m + m)@v
m - m
m + 1
setMethod("Arith", signature("Money", "numeric"), function(e1, e2) { e1@v <- callGeneric(e1@v, e2); e1 })
(m * 2)@v; (m / 2)@v; (m ^ 2L)@v
setMethod("Compare", signature("Money", "Money"), function(e1, e2) callGeneric(e1@v, e2@v))
m > m * 0.5; m == m
setMethod("Math", "Money", function(x) { cat(.Generic, "\n"); x@v <- callGeneric(x@v); x })
sqrt(m)@v; cumsum(m)@v; log(m)@v
setMethod("Summary", "Money", function(x, ..., na.rm = FALSE) callGeneric(x@v, ..., na.rm = na.rm))
max(m); range(m); sum(m, 4)
setMethod("-", signature("Money", "missing"), function(e1, e2) e1 * -1); (-m)@v
setMethod("[", "Money", function(x, i, ...) new("Money", v = x@v[i])); m[2]
setReplaceMethod("[", "Money", function(x, i, ..., value) { x@v[i] <- value; x }); m[1] <- 7; m@v
setMethod("[[", "Money", function(x, i, ...) x@v[[i]]); m[[1]]
setMethod("$", "Money", function(x, name) slot(x, name)); m$unit
setMethod("c", "Money", function(x, ...) new("Money", v = c(x@v, unlist(lapply(list(...), slot, "v"))))); c(m, m)@v
setMethod("as.character", "Money", function(x, ...) paste(x@v, x@unit)); as.character(m)
setMethod("dim", "Money", function(x) c(2L, 1L)); dim(m); nrow(m)
setMethod("names", "Money", function(x) "n"); names(m)
setMethod("%*%", c("Money", "Money"), function(x, y) sum(x@v * y@v)); m %*% m
setMethod("lapply", "Money", function(X, FUN, ...) lapply(X@v, FUN, ...)); lapply(m, sqrt)
setAs("Money", "character", function(from) "cash"); as(m, "character")
as(1L, "character"); as(1.5, "integer"); as("1", "numeric"); as(1L, "numeric"); as(1:2, "list"); as(0, "logical")
setClass("Shape", representation("VIRTUAL"))
new("Shape")
setClass("Circle", contains = "Shape", representation(r = "numeric"))
setClass("Rect", contains = "Shape", representation(w = "numeric", h = "numeric"))
getClass("Shape")
setGeneric("area", function(shape) { standardGeneric("area") })
setMethod("area", "Circle", function(shape) pi * shape@r^2)
setMethod("area", "Rect", function(shape) shape@w * shape@h)
sapply(list(new("Circle", r = 1), new("Rect", w = 2, h = 3)), area)
setGeneric("meet", function(a, b) standardGeneric("meet"))
setMethod("meet", signature("Shape", "ANY"), function(a, b) "shape-any")
setMethod("meet", signature("ANY", "Shape"), function(a, b) "any-shape")
setMethod("meet", signature("Circle", "missing"), function(a, b) "alone")
o <- new("Circle", r = 1); meet(o, 1); meet(1, o); meet(o); meet(o, o); meet(1, 2)
showMethods("meet")
removeMethod("meet", signature("Circle", "missing")); meet(o)
setClassUnion("NumOrNull", c("numeric", "NULL"))
setClass("Node", representation(v = "NumOrNull", rest = "ANY", f = "function", d = "data.frame", m = "matrix", l = "list", g = "factor", ok = "logical"))
is(1, "NumOrNull"); is(1L); is(1); is("a"); is(matrix(1)); is(NULL, "NumOrNull"); is(1L, "numeric")
setClass("Temp", contains = "numeric", representation(unit = "character"))
t1 <- new("Temp", c(1, 2, 3), unit = "C"); t1; t1@.Data; t1 * 2; t1[2]; mean(t1); str(t1); length(t1); as(t1, "numeric"); t1 > 1
isVirtualClass("Shape"); identical(o, new("Circle", r = 1)); all.equal(o, new("Circle", r = 2)); isTRUE(all.equal(o, o))
setClass("Counter", representation(n = "numeric", log = "character"))
setMethod("initialize", "Counter", function(.Object, ..., n = 10) { .Object <- callNextMethod(.Object, ..., n = n); .Object@log <- "made"; .Object })
new("Counter"); new("Counter", n = 2)@n
setClass("Sub", contains = "Counter"); setMethod("initialize", "Sub", function(.Object, ...) { .Object <- callNextMethod(); .Object@n <- .Object@n + 1; .Object }); new("Sub", n = 1)@n
setOldClass("myS3"); setClass("Holder", representation(x = "myS3", when = "Date", fit = "lm"))
h <- new("Holder", x = structure(1, class = "myS3"), when = as.Date("2020-01-01"), fit = lm(mpg ~ wt, mtcars)); h@when
setMethod("describe", "data.frame", function(x, ...) nrow(x)); describe(iris)
setMethod("describe", "lm", function(x, ...) "a model"); describe(glm(am ~ wt, binomial, mtcars))
setMethod("describe", "matrix", function(x, ...) "matrix"); describe(diag(2))
setMethod("describe", "function", function(x, ...) "fn"); describe(sum)
setGeneric("val", function(x, y = 2) standardGeneric("val"), valueClass = "numeric")
setGeneric("dflt", function(x) "default"); dflt(1)
dput(o); attributes(o); isVirtualClass("Circle"); is.object(o); inherits(o, "Shape"); inherits(o, "Shape", which = TRUE)
toString.Shape <- function(x, ...) "a shape"; toString(o)
f <- tempfile(); saveRDS(o, f); readRDS(f)
setClass("Bad", representation(x = "nonesuch"))
setClass("Un", slots = c("a", "b")); new("Un")
removeClass("Un"); removeGeneric("dflt"); existsMethod("area", "Circle"); isGeneric("dflt")
methods(class = "Circle")
methods("area")
names(findMethods("area"))
getGroupMembers("Arith")
new("numeric"); new("list"); new("character"); class(new("environment")); new("matrix")
setClass("DF", contains = "data.frame", representation(note = "character")); d <- new("DF", data.frame(a = 1:2), note = "n"); d; d$a; nrow(d)
setClass("Fn", contains = "function", representation(d = "character")); g <- new("Fn", function(x) x + 1, d = "inc"); g(1); g
setClass("M", contains = "matrix"); new("M", matrix(1:4, 2))
setClass("A", representation(x = "numeric")); setClass("B", representation(y = "numeric")); setClass("AB", contains = c("A", "B")); is(new("AB")); new("AB", new("A", x = 1), y = 2)
setGeneric("nrow"); setGeneric("union"); setGeneric("length")
setGeneric("sd", function(x) standardGeneric("sd"))
rep(o, 2)
if (o) 1
o == o
unclass(o)
isGeneric("show"); existsMethod("initialize", "Counter"); is.primitive(length)
