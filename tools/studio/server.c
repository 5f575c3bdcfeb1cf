/* The studio's HTTP: who may ask, how much they may send, and the page's own files. */
#include "desk.h"
#include "desktop.h"
#include "page.h"
#include "studio.h"

#include <civetweb.h>
#include <stdio.h>
#include <string.h>

#define TOKEN_BYTES 16
#define MOST_REQUEST_BYTES (4LL << 20)
#define MOST_UPLOAD_BYTES (512LL << 20)
#define HOST_SIZE sizeof "127.0.0.1:65535"
#define SCHEME "http://"

#define HEADERS                                                                                    \
    "Cache-Control: no-store\r\n"                                                                  \
    "Content-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n"       \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                \
    "Referrer-Policy: same-origin\r\n"                                                             \
    "X-Content-Type-Options: nosniff\r\n"

/* The start of every path: the token between slashes. */
typedef struct gate {
    char prefix[2 * TOKEN_BYTES + 3];
} gate;

/* Only a request that succeeds keeps its connection. Any other may have left its body unread. */
static int send_reply(struct mg_connection *client, int status, const char *type, tb_span body) {
    if (status != HTTP_OK) {
        mg_disable_connection_keep_alive(client);
    }
    mg_printf(client,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %lu\r\n%s" HEADERS "\r\n",
              status, mg_get_response_code_text(client, status), type, (unsigned long)body.size,
              status == HTTP_OK ? "" : "Connection: close\r\n");
    mg_write(client, body.data, body.size);
    return status;
}

static int send_text(struct mg_connection *client, int status, const char *type, const char *text) {
    return send_reply(client, status, type, (tb_span){(const uint8_t *)text, strlen(text)});
}

static int refuse(struct mg_connection *client, int status, const char *why) {
    return send_text(client, status, "text/plain", why);
}

/* It takes as long however much of the token is right. */
static bool has_token(const gate *self, const char *path) {
    size_t size = strlen(self->prefix);
    if (!path || strlen(path) < size) {
        return false;
    }
    unsigned differences = 0;
    for (size_t i = 0; i < size; i++) {
        differences |= (unsigned)(path[i] ^ self->prefix[i]);
    }
    return differences == 0;
}

static void print_host(const struct mg_context *server, char host[HOST_SIZE]) {
    const uint16_t usual_port = 80; /* which browsers leave out */
    struct mg_server_port listening = {0};
    mg_get_server_ports(server, 1, &listening);
    uint16_t port = (uint16_t)listening.port;
    snprintf(host, HOST_SIZE, port == usual_port ? "127.0.0.1" : "127.0.0.1:%u", port);
}

/* Another site's page, or another name that leads to this address, shows in these two headers. */
static bool is_from_own_page(const struct mg_connection *client) {
    char origin[sizeof SCHEME + HOST_SIZE] = SCHEME;
    char *host = origin + strlen(SCHEME);
    print_host(mg_get_context(client), host);
    const char *given_host = mg_get_header(client, "Host");
    const char *given_origin = mg_get_header(client, "Origin");
    return given_host && strcmp(given_host, host) == 0 &&
           (!given_origin || strcmp(given_origin, origin) == 0);
}

static int send_page_file(struct mg_connection *client, const char *name) {
    for (const page_file *file = page_files; file->name; file++) {
        if (strcmp(file->name, *name ? name : "index.html") == 0) {
            const char *type = strstr(file->name, ".mjs") ? "text/javascript"
                                                          : mg_get_builtin_mime_type(file->name);
            return send_text(client, HTTP_OK, type, file->text);
        }
    }
    return refuse(client, HTTP_NOT_FOUND, "the page has no such file");
}

static bool read_body(struct mg_connection *client, uint8_t *body, size_t size) {
    for (size_t done = 0; done < size;) {
        int count = mg_read(client, body + done, size - done);
        if (count <= 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static int answer_action(struct mg_connection *client, const char *action, long long size) {
    bool uploads = strncmp(action, "upload/", strlen("upload/")) == 0;
    if (size > (uploads ? MOST_UPLOAD_BYTES : MOST_REQUEST_BYTES)) {
        return refuse(client, HTTP_TOO_LARGE,
                      "it is over the limit of 4 MiB, or 512 MiB for a dropped file");
    }
    tb_arena arena = {0};
    tb_buffer reply = {0};
    uint8_t *body = size >= 0 ? TB_NEW(&arena, uint8_t, (size_t)size + 1) : NULL;
    int status = HTTP_BAD_REQUEST;
    if (body && read_body(client, body, (size_t)size)) {
        status = desk_ask(action, (tb_span){body, (size_t)size}, &reply);
        send_reply(client, status, "application/octet-stream", tb_buffer_span(&reply));
    } else {
        refuse(client, status, "the request has no length, or is cut short");
    }
    tb_buffer_free(&reply);
    tb_arena_free(&arena);
    return status;
}

/* It answers every request, so CivetWeb never serves a file or runs a script. */
static int answer(struct mg_connection *client) {
    const struct mg_request_info *request = mg_get_request_info(client);
    const gate *self = request->user_data;
    if (!is_from_own_page(client) || !has_token(self, request->local_uri)) {
        return refuse(client, HTTP_FORBIDDEN, "open the address that toonbake studio printed");
    }
    const char *name = request->local_uri + strlen(self->prefix);
    if (strcmp(request->request_method, "GET") == 0) {
        return send_page_file(client, name);
    }
    return strcmp(request->request_method, "POST") == 0
               ? answer_action(client, name, request->content_length)
               : refuse(client, HTTP_BAD_REQUEST, "the studio takes GET and POST alone");
}

static tb_status make_gate(gate *self, tb_log *log) {
    unsigned char token[TOKEN_BYTES];
    if (!desktop_random(token, sizeof token)) {
        return tb_fail(log, TB_IO_ERROR, "the system gives no random numbers for the address");
    }
    *self = (gate){"/"};
    for (size_t i = 0; i < sizeof token; i++) {
        snprintf(self->prefix + 1 + 2 * i, sizeof "00/", "%02x/", token[i]);
    }
    return TB_OK;
}

static void announce(const struct mg_context *server, const gate *entry, bool browse,
                     const tb_host *console) {
    char host[HOST_SIZE];
    char address[sizeof SCHEME + sizeof host + sizeof entry->prefix];
    print_host(server, host);
    snprintf(address, sizeof address, SCHEME "%s%s", host, entry->prefix);
    console->message(console->user, TB_MESSAGE_ANSWER, address);
    console->message(console->user, TB_MESSAGE_NOTE,
                     browse && desktop_browse(address)
                         ? "The studio opens in your browser. Ctrl+C stops it."
                         : "Open that address in a browser. Ctrl+C stops the studio.");
}

/* CivetWeb's threads are left to end with the process, since stopping them takes two seconds. Once
 * the desk is closed they touch nothing but the gate. */
static tb_status serve(workshop *shop, const json_t *plan, const tb_host *console, tb_log *log) {
    static gate entry;
    TB_TRY(make_gate(&entry, log));
    char place[HOST_SIZE];
    uint16_t port = (uint16_t)json_integer_value(json_object_get(plan, "port"));
    snprintf(place, sizeof place, "127.0.0.1:%u", port);
    /* A browser opens several connections before it needs them, and each takes a thread. It must be
     * the one to close an idle connection, or it may send a request just as that closes. */
    const char *settings[] = {
        "listening_ports",   place, "num_threads",           "24",     "tcp_nodelay", "1",
        "enable_keep_alive", "yes", "keep_alive_timeout_ms", "600000", NULL};
    desk_open();
    struct mg_context *server =
        mg_start(&(struct mg_callbacks){.begin_request = answer}, &entry, settings);
    if (!server) {
        return tb_fail(log, TB_IO_ERROR, "cannot listen at %s; choose another `port`, or none",
                       place);
    }
    announce(server, &entry, json_is_true(json_object_get(plan, "browser")), console);
    if (shop->files.manifest) {
        workshop_learn(shop);
    }
    desk_work(shop);
    return TB_OK;
}

tb_status studio_serve(const char *plan_json, const tb_host *console, tb_log *log) {
    json_t *plan = json_loads(plan_json, 0, NULL);
    const char *manifest = json_string_value(json_object_get(plan, "manifest"));
    workshop shop;
    bool ready = workshop_start(&shop, console->threads, desk_is_closed) && plan &&
                 (!manifest || files_open(&shop.files, manifest));
    mg_init_library(0);
    tb_status status = ready ? serve(&shop, plan, console, log) : tb_out_of_memory(log);
    workshop_free(&shop);
    json_decref(plan);
    return status;
}
