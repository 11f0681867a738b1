Account <- setRefClass("Account", fields = list(balance = "numeric", owner = "character"), methods = list(
  deposit = function(x) { "Adds money."; balance <<- balance + x; invisible(.self) },
  withdraw = function(x) { if (x > balance) stop("insufficient funds"); balance <<- balance - x; invisible(.self) }))
a <- Account$new(balance = 100, owner = "Ann")
a
Account
a$deposit(5)$withdraw(20); a$balance
a$withdraw(1000)
b <- a; b$deposit(1); a$balance
d <- a$copy(); d$deposit(1); c(a$balance, d$balance)
a$balance <- "x"
Account$new(balance = "a")
Account$className
Account$fields()
sort(Account$methods())
a$field("balance"); a$field("balance", 3); a$balance; a[["balance"]]
a$getClass()
Account$help("deposit")
Account()
Savings <- setRefClass("Savings", contains = "Account", fields = list(rate = "numeric"), methods = list(
  initialize = function(..., rate = 0.1) { callSuper(..., rate = rate); if (length(balance) == 0) balance <<- 0 },
  withdraw = function(x) { cat("fee\n"); callSuper(x + 1) },
  show = function() cat("Savings of", balance, "\n")))
s <- Savings$new(balance = 10); s; print(s); s$withdraw(2); s; list(s)
is(s, "Account"); is(s); inherits(s, "Account")
Savings$methods(interest = function() balance * rate); Savings$new(balance = 5)$interest()
Node <- setRefClass("Node", fields = c("value", "nxt")); n <- Node$new(value = 1); n; class(n$nxt)
Stack <- setRefClass("Stack", fields = list(items = "list"), methods = list(push = function(x) { items[[length(items) + 1]] <<- x }, pop = function() { x <- items[[size()]]; items[[size()]] <<- NULL; x }, size = function() length(items)))
k <- Stack$new(); k$push(1); k$push("a"); k$size(); k$pop(); k
P <- setRefClass("P", fields = list(id = "numeric")); P$lock("id"); p <- P$new(id = 1); p$id <- 2
P$accessors("id"); P$new(id = 4)$getId()
Q <- setRefClass("Q", fields = list(r = "numeric", area = function(v) pi * r^2)); q1 <- Q$new(r = 1); q1$area; q1$r <- 2; q1$area
W <- setRefClass("W", fields = list(x = "numeric"), methods = list(f = function() { x <- 1; x }))
W <- setRefClass("W", fields = list(x = "numeric"), methods = list(f = function() { zz <<- 1 }))
T1 <- setRefClass("T1", fields = list(acct = "Account", n = "integer"), methods = list(initialize = function(...) { initFields(...); n <<- 0L; .self }, inc = function() { .self$n <- n + 1L; n }))
t1 <- T1$new(acct = a); t1$inc(); t1; t2 <- t1$copy(); t2$acct$deposit(1); a$balance
T1$new()
setGeneric("worth", function(x) standardGeneric("worth")); setMethod("worth", "Account", function(x) x$balance); worth(s)
setMethod("+", c("Account", "Account"), function(e1, e2) e1$balance + e2$balance); a + s
toString.Account <- function(x, ...) "acct"; toString(s)
str(d)
U
new("Account", balance = 1)$balance
getRefClass("Account")$className
s$export("Account")
f <- tempfile(); saveRDS(a, f); z <- readRDS(f); z$deposit(1); z$balance; z$balance <- "a"
