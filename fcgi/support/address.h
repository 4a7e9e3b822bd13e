/* A server's address as the settings spell it: a socket path, host, host:port or [::1]:port. */
#pragma once

#include "support/problem.h"

typedef struct {
    bool is_socket;
    char name[256]; /* the path or the host */
    int port;
} ServerAddress;

bool server_address_parse(const char *text, int default_port, ServerAddress *address,
                          Problem *problem);
