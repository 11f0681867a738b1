from rlite import Session


def test_sessions_do_not_share_a_stream():
    first, second = Session(), Session()
    first.run("set.seed(1)")
    second.run("set.seed(1); x <- runif(5)")
    assert first.run("runif(1)") == "[1] 0.2655087\n"


def test_a_generator_that_would_not_match_is_refused():
    output = Session().run('cat(tryCatch(RNGkind("Knuth-TAOCP"), error = conditionMessage), RNGkind()[1])')
    assert output == "the generator 'Knuth-TAOCP' is not supported in rlite Mersenne-Twister"
