// A parser by precedence climbing, which emits each step as it is recognised.
#include "base/text.h"
#include "ops/maths/formula.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 100, LONGEST_NAME = 256, UNARY_PRECEDENCE = 7 };

typedef struct {
    const char *text;
    formula_code code;
    int precedence;
} symbol;

// Longer spellings come before their prefixes.
static const symbol operators[] = {
    {"||", FORMULA_OR, 1},      {"&&", FORMULA_AND, 2},     {"==", FORMULA_EQUAL, 3},
    {"!=", FORMULA_UNEQUAL, 3}, {"<=", FORMULA_AT_MOST, 4}, {">=", FORMULA_AT_LEAST, 4},
    {"<", FORMULA_LESS, 4},     {">", FORMULA_GREATER, 4},  {"+", FORMULA_ADD, 5},
    {"-", FORMULA_SUBTRACT, 5}, {"**", FORMULA_POW, 8},     {"*", FORMULA_MULTIPLY, 6},
    {"/", FORMULA_DIVIDE, 6},   {"%", FORMULA_MOD, 6},      {"^", FORMULA_POW, 8},
};

static const symbol functions[] = {
    {"abs", FORMULA_ABS},     {"sign", FORMULA_SIGN},       {"floor", FORMULA_FLOOR},
    {"ceil", FORMULA_CEIL},   {"round", FORMULA_ROUND},     {"fract", FORMULA_FRACT},
    {"sqrt", FORMULA_SQRT},   {"exp", FORMULA_EXP},         {"log", FORMULA_LOG},
    {"sin", FORMULA_SIN},     {"cos", FORMULA_COS},         {"tan", FORMULA_TAN},
    {"atan", FORMULA_ATAN},   {"radians", FORMULA_RADIANS}, {"degrees", FORMULA_DEGREES},
    {"isnan", FORMULA_ISNAN}, {"mod", FORMULA_MOD},         {"pow", FORMULA_POW},
    {"min", FORMULA_MIN},     {"max", FORMULA_MAX},         {"atan2", FORMULA_ATAN2},
    {"hypot", FORMULA_HYPOT}, {"random", FORMULA_RANDOM},   {"if", FORMULA_IF},
    {"clamp", FORMULA_CLAMP}, {"mix", FORMULA_MIX},         {"smoothstep", FORMULA_SMOOTHSTEP},
};

typedef struct {
    const char *text, *at;
    const json_t *parameters;
    const char *const *variables;
    formula *program;
    int nesting, stacked;
    terrain_error **error;
} parser;

static bool parse_formula(parser *self);
static bool parse_binary(parser *self, int lowest);

static PRINTF_LIKE(3) bool refuse(const parser *self, const char *at, const char *format, ...)
{
    int column = 1;
    for (const char *letter = self->text; letter < at; letter++) {
        column += (*letter & 0xc0) != 0x80;
    }
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_format_list(format, arguments);
    va_end(arguments);
    fail(self->error, TERRAIN_BAD_INPUT, "column %d of the formula: %s", column,
         cause ? cause : "");
    free(cause);
    return false;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static size_t word_length(const char *text)
{
    const char *end = text;
    while ((*end & 0x80) || *end == '_' || is_digit(*end) ||
           ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'z')) {
        end++;
    }
    return end - text;
}

size_t formula_name_length(const char *text, const json_t *parameters)
{
    size_t best = word_length(text);
    for (size_t length = best; text[length] == '-' && length < LONGEST_NAME;) {
        length += 1 + word_length(text + length + 1);
        best = json_object_getn(parameters, text, length) ? length : best;
    }
    return best;
}

static bool accept(parser *self, const char *text)
{
    self->at += strspn(self->at, " \t\r\n");
    bool found = strncmp(self->at, text, strlen(text)) == 0;
    self->at += found ? strlen(text) : 0;
    return found;
}

static bool expect(parser *self, const char *text)
{
    return accept(self, text) || refuse(self, self->at, "expected \"%s\"", text);
}

static bool emit(parser *self, formula_step step)
{
    self->stacked += 1 - formula_operands(step.code);
    if (self->stacked > FORMULA_STACK) {
        return refuse(self, self->at, "more than %d values are pending; split it", FORMULA_STACK);
    }
    // On a field, the commonest power is far quicker as a product. On the host, a step less
    // would change what a later random() draws.
    formula_step *exponent =
        step.code == FORMULA_POW ? &self->program->items[self->program->count - 1] : NULL;
    if (self->variables && exponent && exponent->code == FORMULA_CONSTANT &&
        exponent->number == 2) {
        *exponent = (formula_step){FORMULA_SQUARE};
        return true;
    }
    return LIST_PUSH(self->program, step) || fail_no_memory(self->error);
}

static bool parse_number(parser *self)
{
    const char *start = self->at;
    char *end = NULL;
    double number = strtod(start, &end);
    self->at = end;
    if (end == start || number > FLT_MAX) {
        return refuse(self, start, end == start ? "expected a number" : "the number is too large");
    }
    return emit(self, (formula_step){FORMULA_CONSTANT, number});
}

static bool parse_parameter(parser *self)
{
    size_t length = formula_name_length(self->at, self->parameters);
    const json_t *value = json_object_getn(self->parameters, self->at, length);
    if (!value) {
        return refuse(self, self->at - 1, "there is no parameter \"%.*s\"", (int)length, self->at);
    }
    self->at += length;
    return emit(self, (formula_step){FORMULA_CONSTANT, json_number_value(value), true});
}

static bool spells(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

static bool parse_arguments(parser *self, const char *word, const symbol *function)
{
    bool folds = function->code == FORMULA_MIN || function->code == FORMULA_MAX;
    int wanted = formula_operands(function->code), count = 0;
    do {
        if (folds && count == wanted) {
            count--;
            if (!emit(self, (formula_step){function->code})) {
                return false;
            }
        }
        if (!parse_formula(self)) {
            return false;
        }
        count++;
    } while (accept(self, ","));
    if (!expect(self, ")")) {
        return false;
    }
    if (count != wanted) {
        return refuse(self, word, "%s() takes %d value%s, not %d", function->text, wanted,
                      wanted == 1 ? "" : "s", count);
    }
    return emit(self, (formula_step){function->code});
}

static bool parse_call(parser *self, const char *word, size_t length)
{
    for (const symbol *function = functions; function < functions + COUNT_OF(functions);
         function++) {
        if (!spells(word, length, function->text)) {
            continue;
        }
        if (function->code == FORMULA_RANDOM && self->variables) {
            return refuse(self, word, "random() is for parameters; link a noise for a field");
        }
        return parse_arguments(self, word, function);
    }
    return refuse(self, word, "there is no function \"%.*s\"", (int)length, word);
}

static bool parse_word(parser *self)
{
    const char *word = self->at;
    size_t length = word_length(word);
    if (length == 0) {
        return refuse(self, word,
                      *word ? "expected a number, a name or \"(\"" : "it ends too soon");
    }
    self->at += length;
    if (accept(self, "(")) {
        return parse_call(self, word, length);
    }
    if (spells(word, length, "pi")) {
        return emit(self, (formula_step){FORMULA_CONSTANT, M_PI});
    }
    for (int i = 0; self->variables && self->variables[i]; i++) {
        if (spells(word, length, self->variables[i])) {
            return emit(self, (formula_step){FORMULA_VARIABLE, i});
        }
    }
    return refuse(self, word, "\"%.*s\" is unknown; a parameter is written $%.*s", (int)length,
                  word, (int)length, word);
}

static bool parse_operand(parser *self)
{
    if (accept(self, "-")) {
        return parse_binary(self, UNARY_PRECEDENCE) && emit(self, (formula_step){FORMULA_NEGATE});
    }
    if (accept(self, "!")) {
        return parse_binary(self, UNARY_PRECEDENCE) && emit(self, (formula_step){FORMULA_NOT});
    }
    if (accept(self, "+")) {
        return parse_binary(self, UNARY_PRECEDENCE);
    }
    if (accept(self, "(")) {
        return parse_formula(self) && expect(self, ")");
    }
    if (accept(self, "$")) {
        return parse_parameter(self);
    }
    return is_digit(*self->at) || *self->at == '.' ? parse_number(self) : parse_word(self);
}

static const symbol *accept_operator(parser *self, int lowest)
{
    for (const symbol *next = operators; next < operators + COUNT_OF(operators); next++) {
        if (next->precedence >= lowest && accept(self, next->text)) {
            return next;
        }
    }
    return NULL;
}

static bool parse_binary(parser *self, int lowest)
{
    if (++self->nesting > DEEPEST_NESTING) {
        return refuse(self, self->at, "it nests more than %d deep", DEEPEST_NESTING);
    }
    bool valid = parse_operand(self);
    const symbol *next = NULL;
    while (valid && (next = accept_operator(self, lowest))) {
        // Powers group from the right.
        valid = parse_binary(self, next->precedence + (next->code != FORMULA_POW)) &&
                emit(self, (formula_step){next->code});
    }
    self->nesting--;
    return valid;
}

static bool parse_formula(parser *self)
{
    if (!parse_binary(self, 1)) {
        return false;
    }
    // The stack's size bounds this recursion.
    return !accept(self, "?") || (parse_formula(self) && expect(self, ":") && parse_formula(self) &&
                                  emit(self, (formula_step){FORMULA_IF}));
}

bool formula_compile(const char *text, const json_t *parameters, const char *const *variables,
                     formula *program, terrain_error **error)
{
    parser self = {text, text + (*text == '='), parameters, variables, program, .error = error};
    locale_t previous = c_locale_enter();
    bool valid = parse_formula(&self);
    c_locale_leave(previous);
    return valid && (!*self.at || refuse(&self, self.at, "expected an operator or the end"));
}
