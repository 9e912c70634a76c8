// Applies a macro to each item of a list. Not API: names that end in an underscore may change.
//
// An item is a tuple (KIND, ...). TD_EACH_(PASS_, context, items...) becomes PASS_KIND(context, ...) for
// each one. A list of up to 16 is counted. A longer one is padded with TD_NONE_ items, which become nothing;
// doing that to every list would cost each file most of a second in the preprocessor.
#pragma once

// clang-format off
#define TD_SPREAD_(...) __VA_ARGS__
#define TD_JOIN_(a, b) TD_JOIN_NOW_(a, b)
#define TD_JOIN_NOW_(a, b) a##b
#define TD_QUOTE_(...) #__VA_ARGS__
#define TD_QUOTE_VALUE_(...) TD_QUOTE_(__VA_ARGS__)

// An empty item, as after a last comma, becomes nothing. Anything else that is no tuple is named in an error.
#define TD_ITEM_(pass, context, item) TD_SECOND_(TD_IF_TUPLE_ item, TD_OTHER_, ~)(pass, context, item)
#define TD_IF_TUPLE_(...) ~, TD_TUPLE_
#define TD_OTHER_(pass, context, item) TD_SECOND_(TD_IF_EMPTY_ item (), TD_STRAY_, ~)(item)
#define TD_IF_EMPTY_(...) ~, TD_NOTHING_
#define TD_NOTHING_(...)
#define TD_STRAY_(item) TD_ERROR_(TD_QUOTE_((item) is not a field such as TD_F32(name, default), an option, or a term such as TD_WITH(Type, name)))
#define TD_ERROR_(text) _Pragma(TD_QUOTE_VALUE_(GCC error text))

#define TD_TUPLE_(pass, context, item) TD_ITEM_OPEN_(pass, context, TD_SPREAD_ item)
#define TD_ITEM_OPEN_(...) TD_ITEM_CALL_(__VA_ARGS__)
#define TD_ITEM_CALL_(pass, context, kind, ...) pass##kind(context, __VA_ARGS__)

#define TD_PAD_4_ (TD_NONE_, ), (TD_NONE_, ), (TD_NONE_, ), (TD_NONE_, )
#define TD_PAD_16_ TD_PAD_4_, TD_PAD_4_, TD_PAD_4_, TD_PAD_4_

#define TD_FIRST_8_(p, x, a, b, c, d, e, f, g, h, ...) \
    TD_ITEM_(p, x, a) TD_ITEM_(p, x, b) TD_ITEM_(p, x, c) TD_ITEM_(p, x, d) \
    TD_ITEM_(p, x, e) TD_ITEM_(p, x, f) TD_ITEM_(p, x, g) TD_ITEM_(p, x, h)
#define TD_AFTER_8_(a, b, c, d, e, f, g, h, ...) __VA_ARGS__
#define TD_SKIP_8_(...) TD_AFTER_8_(__VA_ARGS__)
#define TD_SKIP_16_(...) TD_SKIP_8_(TD_SKIP_8_(__VA_ARGS__))
#define TD_SKIP_32_(...) TD_SKIP_16_(TD_SKIP_16_(__VA_ARGS__))
#define TD_SKIP_64_(...) TD_SKIP_32_(TD_SKIP_32_(__VA_ARGS__))
#define TD_OVER_8_(...) TD_FIRST_8_(__VA_ARGS__)
#define TD_OVER_16_(p, x, ...) TD_OVER_8_(p, x, __VA_ARGS__) TD_OVER_8_(p, x, TD_SKIP_8_(__VA_ARGS__))
#define TD_OVER_32_(p, x, ...) TD_OVER_16_(p, x, __VA_ARGS__) TD_OVER_16_(p, x, TD_SKIP_16_(__VA_ARGS__))
#define TD_OVER_64_(p, x, ...) TD_OVER_32_(p, x, __VA_ARGS__) TD_OVER_32_(p, x, TD_SKIP_32_(__VA_ARGS__))
#define TD_OVER_112_(p, x, ...) \
    TD_OVER_64_(p, x, __VA_ARGS__) \
    TD_OVER_32_(p, x, TD_SKIP_64_(__VA_ARGS__)) \
    TD_OVER_16_(p, x, TD_SKIP_32_(TD_SKIP_64_(__VA_ARGS__)))

// The first 112 items. Callers refuse a list that reaches that far.
#define TD_ALL_MANY_(pass, context, ...) \
    TD_OVER_112_(pass, context, __VA_ARGS__, \
                 TD_PAD_16_, TD_PAD_16_, TD_PAD_16_, TD_PAD_16_, TD_PAD_16_, TD_PAD_16_, TD_PAD_16_)

#define TD_ALL_1_ TD_ITEM_
#define TD_ALL_2_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_1_(p, x, __VA_ARGS__)
#define TD_ALL_3_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_2_(p, x, __VA_ARGS__)
#define TD_ALL_4_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_3_(p, x, __VA_ARGS__)
#define TD_ALL_5_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_4_(p, x, __VA_ARGS__)
#define TD_ALL_6_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_5_(p, x, __VA_ARGS__)
#define TD_ALL_7_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_6_(p, x, __VA_ARGS__)
#define TD_ALL_8_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_7_(p, x, __VA_ARGS__)
#define TD_ALL_9_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_8_(p, x, __VA_ARGS__)
#define TD_ALL_10_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_9_(p, x, __VA_ARGS__)
#define TD_ALL_11_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_10_(p, x, __VA_ARGS__)
#define TD_ALL_12_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_11_(p, x, __VA_ARGS__)
#define TD_ALL_13_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_12_(p, x, __VA_ARGS__)
#define TD_ALL_14_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_13_(p, x, __VA_ARGS__)
#define TD_ALL_15_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_14_(p, x, __VA_ARGS__)
#define TD_ALL_16_(p, x, a, ...) TD_ITEM_(p, x, a) TD_ALL_15_(p, x, __VA_ARGS__)

// With markers appended, the 17th item is the marker for the list's length, unless the list has one there.
#define TD_17TH_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, item, ...) TD_PROBE_ item
#define TD_PROBE_(kind, ...) TD_PROBE_##kind(__VA_ARGS__)
#define TD_PROBE_TD_LENGTH_(length) ~, TD_ALL_##length##_
#define TD_SECOND_(...) TD_SECOND_NOW_(__VA_ARGS__)
#define TD_SECOND_NOW_(a, b, ...) b
#define TD_ALL_FOR_(...) TD_SECOND_(TD_17TH_(__VA_ARGS__, \
    (TD_LENGTH_, 16), (TD_LENGTH_, 15), (TD_LENGTH_, 14), (TD_LENGTH_, 13), \
    (TD_LENGTH_, 12), (TD_LENGTH_, 11), (TD_LENGTH_, 10), (TD_LENGTH_, 9), \
    (TD_LENGTH_, 8), (TD_LENGTH_, 7), (TD_LENGTH_, 6), (TD_LENGTH_, 5), \
    (TD_LENGTH_, 4), (TD_LENGTH_, 3), (TD_LENGTH_, 2), (TD_LENGTH_, 1), ~), TD_ALL_MANY_, ~)

#define TD_EACH_(pass, context, ...) TD_ALL_FOR_(__VA_ARGS__)(pass, context, __VA_ARGS__)
// clang-format on
