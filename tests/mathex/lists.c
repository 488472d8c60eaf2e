// Lists: their syntax, their errors, their memory, and arrays that the embedder binds.
// Runs on: host host-narrow virt
#include "support/replies.h"

static void start(void)
{
    calculator_start(NULL);
    calculate("v = [5, 6, 7], n = 2");
}

TEST(a_literal_is_evaluated_before_it_replaces_the_list)
{
    start();
    REPLY("v = [v[2], v[1]*10, len(v), v[0]], v[0]*1000 + v[1]*10 + v[2] - v[3]", "= 7598");
    REPLY("v = [1, nil]", "error: unknown variable 'nil'");
    REPLY("v += [8, 9,]", "= 6");
    REPLY("v = [1\n-2\n3 +\n4,\n5\n], len(v)*100 + sum(v)", "= 411");
    REPLY("a = v = [], a + len(v) + sum(v)", "= 0");
}

TEST(a_separator_that_may_be_misread_draws_a_warning)
{
    start();
    REPLY("v = [1,0,20,0.5,\n3,4\n]", "= 6");
    FAULT("v = [1,000, 2]", "warning: a comma between digits", "v = [1@,000, 2]");
    FAULT("v = [1,5\n2]", "warning: a comma between digits", "v = [1@,5\n2]");
    FAULT("v = [1\n2,5]", "warning: a comma between digits", "v = [1\n2@,5]");
    FAULT("v = [1,5;2]", "warning: a comma between digits", "v = [1@,5;2]");
    FAULT("v = [1\t-2]", "warning: this sign joins", "v = [1\t@-2]");
    FAULT("v = [1\n-3 -4]", "warning: this sign joins", "v = [1\n-3 @-4]");
    REPLY("v = [1 - 2; 3-4; n -1]", "= 3");
}

TEST(an_element_is_assigned_as_a_variable_is)
{
    start();
    REPLY("v[0] = v[n] = 1, v[1] **= 2, v[n -= 1] += n, sum(v)", "= 39");
    REPLY("i = 0, v[i += 1] *= 2, i*100 + v[1]", "= 174");
    REPLY("n ? v[0] = 9 : 0, 2*-v[v[2]-1]**2", "= -162");
    REPLY("v[1.0] + v[20e-1]", "= 75");
}

// cos(2**80) comes out as -0.719 and is truly 0.513, so by rights it would be chosen in each line.
TEST(without_bounds_a_choice_among_marked_numbers_is_marked)
{
    start();
    calculate("x = cos(2**80), v = [0.25, x, 0.75], xs = [0, 1], ys = [0, 1]");
    REPLY("clamp(x, 0, 1)", "~ 0");
    REPLY("median(v)", "~ 0.25");
    REPLY("interp(x, xs, ys)", "~ 0");
    REPLY("sort(v), v[1]", "~ 0.25");
    REPLY("v = [0.25, x], max(v)", "~ 0.25");
    REPLY("v = [0.25, 0.5], clamp(max(v), 0, 1)", "= 0.5");
}

TEST(a_name_is_a_list_or_a_number_as_it_was_last_assigned)
{
    start();
    REPLY("f() = max(v), f()", "= 7");
    REPLY("v = 3, f()", "= 3");
    REPLY("v = [1], v = 4, v = [8, 9], f()", "= 9");
    REPLY("g(x) = { t = [x, 2*x]; t += [1]; sum(t) }, g(5) + t[1]", "= 26");
    REPLY("h(v) = min(v), h(2)", "= 2");
    REPLY("e = [1, 2], MAX(e) + Len(e)", "= 4");
    CHECK(mathex_clear(mathex, "e") && mathex_clear(mathex, "t") && !mathex_clear(mathex, "t"));
    REPLY("floor(e)", "~ 2");
}

TEST(the_functions_give_way_in_code_compiled_earlier)
{
    start();
    REPLY("f(x) = mean(x, n) + len(n), g() = len(v), g()", "= 3");
    REPLY("mean(p, q) = (p+q)/2, len(x) = 100*x, f(4)", "= 203");
    FAULT("g()", "needs a number there", "g() = @len(v)");
    CHECK(mathex_clear(mathex, "len"));
    REPLY("len = 10, g() + len", "= 13");
    CHECK_TEXT(patch("min(x) = 0"), "ok");
    REPLY("min(n) + min(v)", "= 5");
}

TEST(bad_syntax)
{
    static const char *const cases[][2] = {
        {"v = [1 @2]", "expected ',' or ']'"},
        {"v = [1, 2@", "expected ',' or ']'"},
        {"v = [1@)", "expected ',' or ']'"},
        {"v = [1,@,2]", "expected a number"},
        {"v = [@[1]]", "a list needs a name"},
        {"v = [1] @* 2", "not on a whole list"},
        {"v[1@, 2]", "expected ']'"},
        {"v[@]", "expected a number"},
        {"2*v[0] @= 1", "needs brackets"},
        {"2*v @= [1]", "needs brackets"},
        {"f() = { v = 1; @v[0] }", "v is local"},
        {"sum(v, 1, 2, @v = [0])", "v is local"},
        {"mean(v@]", "expected ')'"},
        {"mean(@[1, 2])", "a list needs a name"},
        {"@[1, 2]", "a list needs a name"},
    };
    check_refusals(cases, sizeof cases / sizeof *cases);
}

TEST(errors_at_run_time)
{
    static const char *const cases[][3] = {
        {"v[3]", "bad index 3: it must be a whole number from 0 to 2", "@v[3]"},
        {"1+v[-1]", "bad index -1", "1+@v[-1]"},
        {"v[0.5] = 1", "bad index 0.5", "@v[0.5] = 1"},
        {"v[nan]", "bad index nan", "@v[nan]"},
        {"v[2**32]", "bad index 4294967296", "@v[2**32]"},
        {"none[0]", "the list is empty", "@none[0]"},
        {"n[0]", "not a list", "@n[0]"},
        {"n += [0]", "not a list", "@n += [0]"},
        {"nine[0]", "did you mean none?", "@nine[0]"},
        {"len(nine)", "unknown variable 'nine'", "len(@nine)"},
        {"2*v", "'v' is a list", "2*@v"},
        {"min(v, 1)", "'v' is a list", "min(@v, 1)"},
        {"push(v, v)", "'v' is a list", "push(v, @v)"},
        {"mean(n)", "mean(v) takes lists by name", "@mean(n)"},
        {"mean(1, 2)", "mean(v) takes lists by name", "@mean(1, 2)"},
        {"sum(n)", "sum(v) takes lists by name", "@sum(n)"},
        {"push(v)", "push(v, x) takes", "@push(v)"},
        {"slope(v, n)", "slope(xs, ys) takes", "@slope(v, n)"},
        {"mean(none)", "needs 1 or more", "@mean(none)"},
        {"stdev(one)", "needs 2 or more", "@stdev(one)"},
        {"interp(1, one, v)", "same length", "@interp(1, one, v)"},
        {"interp(9, fall, v)", "element 2 is 2", "@interp(9, fall, v)"},
        {"slope(flat, v)", "division by zero", "@slope(flat, v)"},
        {"sum(huge)", "overflow", "@sum(huge)"},
    };
    start();
    calculate("none = [], one = [1], fall = [1, 2, 2], flat = [4, 4, 4], huge = [9e999, 9e999]");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        FAULT(cases[i][0], cases[i][1], cases[i][2]);
    REPLY("sum(v)", "= 18");
}

TEST(nan_spoils_a_statistic_and_sorts_last)
{
    start();
    calculate("w = [2, nan, -inf, 1, inf]");
    REPLY("min(w)", "= nan");
    REPLY("max(w)", "= nan");
    REPLY("median(w)", "= nan");
    REPLY("interp(nan, v, v)", "= nan");
    REPLY("sort(w), w[0] == -inf && w[1] == 1 && w[3] == inf && w[4] != w[4]", "= 1");
}

TEST(memory_runs_out_cleanly_and_all_comes_back)
{
    calculator_start(NULL);
    size_t empty = bytes_in_use(), length;
    calculate("n = 1, v = [1, 2], w = []");
    CHECK(strstr(calculate("while(1, push(w, len(w)))"), "out of memory for a list"));
    CHECK_INT(diagnostic.kind, MATHEX_LIMIT);
    CHECK(mathex_list_length(mathex, "w", &length) && length > ARENA_SIZE / 4 / sizeof(fxp));
    REPLY("2*sum(w) == len(w)*(len(w)-1)", "= 1");
    REPLY("w = [1]", "= 1");
    CHECK(bytes_in_use() < empty + 80 * sizeof(void *));
    calculate("v = 0");
    mathex_clear_all(mathex);
    CHECK_INT(bytes_in_use(), empty);
    CHECK_INT(mathex_measure(mathex).variables, 0);
}

static struct mathex_evaluation *open_as(enum mathex_mode mode, uint32_t steps)
{
    static char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH) + MATHEX_COPY_SIZE(VARIABLES)];
    return mathex_open(mathex, memory, sizeof memory, &(struct mathex_options){mode, steps, NULL});
}

TEST(a_private_evaluation_shares_lists_but_takes_no_memory)
{
    start();
    struct mathex_evaluation *job = open_as(MATHEX_PRIVATE, 0);
    CHECK_TEXT(calculate_on(job, "v[0] = 50, n = 0"), "= 0");
    REPLY("push(v, 1), v[0] + n", "= 52");
    CHECK_TEXT(calculate_on(job, "sort(v), v[0] + len(v)"), "= 5");
    CHECK_TEXT(calculate_on(job, "push(v, 1)"), "error: a list cannot be made or enlarged here");
    mathex_close(job);
}

TEST(each_element_that_a_function_visits_is_a_step)
{
    start();
    calculate("while(len(v) < 40, push(v, -len(v)))");
    struct mathex_evaluation *limited = open_as(MATHEX_SHARED, 50);
    CHECK_TEXT(calculate_on(limited, "sum(v)"), "= -759");
    CHECK_TEXT(calculate_on(limited, "median(v)"), "error: too many steps: the limit is 50");
    CHECK_TEXT(calculate_on(limited, "sort(v)"), "error: too many steps: the limit is 50");
    CHECK_TEXT(calculate_on(limited, "sum(v)"), "= -759");
    mathex_close(limited);
}

TEST(a_bound_array_is_read_and_written_in_place)
{
    start();
    size_t length;
    int64_t whole;
    fxp array[4] = {fxp_from_int64(30), fxp_from_int64(10)}, number;
    CHECK(mathex_bind_list(mathex, "v", array, 2, 4));
    array[1] = fxp_from_int64(20);
    struct mathex_evaluation *shared = open_as(MATHEX_SHARED, 0);
    CHECK_TEXT(calculate_on(shared, "push(v, 1), sort(v), mean(v)"), "= 17");
    mathex_close(shared);
    CHECK(fxp_to_int64(array[2], &whole) && whole == 30);
    CHECK(mathex_list_length(mathex, "v", &length) && length == 3);
    REPLY("v += [1, 2]", "error: too many elements: this list's limit is 4");
    REPLY("v = [7], v = 0", "= 0");
    mathex_clear_all(mathex);
    CHECK(mathex_list_get(mathex, "v", 0, &number) && fxp_compare(number, array[0]) == FXP_EQUAL);
    CHECK(!mathex_list_get(mathex, "v", 1, &number) && !mathex_get(mathex, "v", &number));
    CHECK(mathex_clear(mathex, "v") && !mathex_list_length(mathex, "v", &length));
    REPLY("v = [8]", "= 1");
    CHECK(fxp_to_int64(array[0], &whole) && whole == 7);
}

TEST(a_number_that_c_holds_cannot_become_a_list)
{
    start();
    fxp own = {0};
    CHECK(mathex_bind(mathex, "b", &own) && mathex_variable(mathex, "h"));
    CHECK(strstr(calculate("b = [1]"), "cannot become a list"));
    CHECK(strstr(calculate("h = [1]"), "cannot become a list"));
    CHECK(!mathex_bind_list(mathex, "h", &own, 1, 1) && !mathex_bind_list(mathex, "w", &own, 2, 1));
}
