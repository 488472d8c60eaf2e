// Compiles and runs any text as formulas and patches, with '`' between them. In a pool, a formula
// after a '&' becomes the job, which runs again after each later part.
#include "mathex_trial.h"

static struct mathex_evaluation *job;
static struct mathex_formula *job_formula;

static void end_job(void)
{
    if (job)
        mathex_close(job);
    mathex_free(mathex, job_formula);
    job = NULL;
    job_formula = NULL;
}

static void start_job(const char *text, size_t length)
{
    static const struct mathex_options private = {MATHEX_PRIVATE, 200, &job};
    struct mathex_diagnostic diagnostic;
    end_job();
    job_formula = mathex_compile(mathex, text, length, &diagnostic);
    if (job_formula && !mathex_inspect(job_formula).defines)
        job = mathex_open_in_pool(mathex, &private, 6, MATHEX_FOR_JOBS);
    if (!job || !mathex_prepare_job(job, job_formula))
        end_job();
}

static void follow_lines(const char *text, size_t length)
{
    struct mathex_lines lines = {0};
    for (size_t start = 0, end; start < length; start = end + 1) {
        for (end = start; end < length && text[end] != '\n';)
            end++;
        mathex_follow_line(mathex, &lines, text + start, end - start);
        assert(lines.depth == 0 || (lines.depth > 0 && mathex_awaited(&lines) != NULL));
    }
}

static void run_part(const char *text, size_t length)
{
    struct mathex_diagnostic diagnostic;
    assert(mathex_trim(text, length) <= length && mathex_find_comma(text, length) <= length);
    follow_lines(text, length);
    if (length == 1 && *text == '@')
        mathex_unpatch(mathex, "f");
    else if (length == 1 && *text == '\\')
        mathex_clear_all(mathex);
    else if (is_pool && length > 0 && *text == '&')
        start_job(text + 1, length - 1);
    else if (length == 0 || *text != '@')
        run(text, length);
    else if (!mathex_patch(mathex, text + 1, length - 1, &diagnostic))
        check_diagnostic(&diagnostic);
    mathex_disassemble_function(mathex, "f", check_line, NULL);
    if (job) {
        evaluation = job;
        evaluate(job_formula);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    begin_trial(data[0]);
    for (size_t start = 1, end; start < size; start = end + 1) {
        for (end = start; end < size && data[end] != '`';)
            end++;
        // A block of its own shows any read past the part's end.
        char *part = memcpy(malloc(end > start ? end - start : 1), data + start, end - start);
        run_part(part, end - start);
        free(part);
    }
    end_job();
    end_trial();
    return 0;
}
