// The whole core of the library as one file, so that a build needs to add only this one.
//
// The folders are the stages, from the lowest up: a file calls only those that come before it here.
// Error bounds and lists are apart, in bounds/ and lists/.

// NOLINTBEGIN(bugprone-suspicious-include)
// clang-format off
#include "core/base/message.c"
#include "core/base/bytecode.c"
#include "core/base/operators.c"

#include "core/memory/arena.c"
#include "core/memory/sharing.c"
#include "core/memory/symbols.c"
#include "core/memory/check.c"
#include "core/memory/versions.c"

#include "core/compile/unicode.c"
#include "core/compile/c_tokens.c"
#include "core/compile/lexer.c"
#include "core/compile/scan.c"
#include "core/compile/habits.c"
#include "core/compile/refuse.c"
#include "core/compile/draft.c"
#include "core/compile/scope.c"
#include "core/compile/compiler.c"
#include "core/compile/generate.c"
#include "core/compile/brackets.c"
#include "core/compile/statement.c"
#include "core/compile/parser.c"
#include "core/compile/formula.c"
#include "core/compile/text.c"
#include "core/compile/assemble.c"

#include "core/run/try.c"
#include "core/run/forget.c"
#include "core/run/faults.c"
#include "core/run/evaluation.c"
#include "core/run/catch.c"
#include "core/run/value.c"
#include "core/run/call.c"
#include "core/run/reachable.c"
#include "core/run/loops.c"
#include "core/run/slow.c"
#include "core/run/vm.c"

#include "core/functions/functions.c"
#include "core/functions/products.c"
#include "core/functions/guards.c"
#include "core/functions/random.c"
#include "core/functions/words.c"
#include "core/functions/floats.c"
#include "core/functions/extras.c"
#include "core/functions/printing.c"
#include "core/functions/failing.c"
#include "core/functions/help.c"

#include "core/owner/create.c"
#include "core/owner/names.c"
#include "core/owner/patch.c"
#include "core/owner/walk.c"
#include "core/owner/suggest.c"
#include "core/owner/lines.c"
#include "core/owner/review_operators.c"
#include "core/owner/review_statements.c"
#include "core/owner/review.c"
#include "core/owner/disassemble.c"
// clang-format on
// NOLINTEND(bugprone-suspicious-include)
