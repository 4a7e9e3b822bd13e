/* The interface between code_generate() and the ways of making a code. */
#pragma once

#include "links/codes/codes.h"

enum {
    CODE_BATCH_SIZE = 1000,
};

typedef struct {
    UserId owner_id;
    const char *url;
    int length; /* the shortest that will do */
    int attempt;
} CodeRequest;

/* Makes a code from links.code_alphabet, on any thread. The caller frees it. */
typedef char *CodeStrategy(const CodeRequest *request, Problem *problem);
CodeStrategy code_from_random;
CodeStrategy code_from_counter;
CodeStrategy code_from_hash;
CodeStrategy code_from_pool;

/* The code of a counter value. Different numbers give different codes, which are longer than
 * `length` once the numbers have outgrown it. */
char *code_of_number(uint64_t number, int length);
bool code_pool_fill(int length, Problem *problem);

/* For the strategies. */
const char *code_alphabet(void);
char *code_random(int length);
/* Takes a code of at least `length` from this process's stock, which `lease` renews. */
typedef GStrv CodeLease(int length, Problem *problem);
char *code_from_stock(CodeLease *lease, int length, Problem *problem);
