/* What a cell of the input is to a reader of JSON. */
#pragma once

typedef enum {
    VALUE_UNKNOWN, /* in a text table, among text: its spelling must tell */
    VALUE_NUMBER,  /* in a text table, among numbers */
    VALUE_NULL,
    VALUE_STRING,
    VALUE_JSON, /* a number, true, false, an array or an object, as JSON spelt it */
} ValueType;
