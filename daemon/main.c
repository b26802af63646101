// terraind: libterrain over HTTP. Its folders each use only those before them: core, store, work,
// http, routes.
#include "http/connections.h"
#include "http/metrics.h"
#include "http/server.h"
#include "routes/routes.h"

#include <err.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

static const double IDLE_GRAPH_SECONDS = 60;

// Returns the signals that stop the server, blocked so that only the main thread takes them.
static sigset_t prepare_process(void)
{
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGTERM);
    sigaddset(&stopping, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stopping, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    // libarchive marks names as UTF-8 only under such a locale.
    setlocale(LC_CTYPE, "C.UTF-8");
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    return stopping;
}

static void drop_cached(void *user)
{
    service *provided = user;
    graphs_drop_idle(provided->engine.graphs, 0);
    renderer_forget(provided->renderer);
}

static void serve(service *provided, const sigset_t *stopping, json_t **problem)
{
    provided->metrics = metrics_new();
    provided->connections = connections_new();
    provided->renderer = renderer_start(&provided->engine);
    provided->engine.request_memory.relieve = drop_cached;
    provided->engine.request_memory.user = provided;
    provided->jobs = jobs_start(&provided->engine);
    server *listening = server_start(provided, routes, problem);
    if (listening) {
        const struct timespec tick = {.tv_nsec = 250000000};
        while (sigtimedwait(stopping, NULL, &tick) < 0) {
            connections_cut_overdue(provided->connections);
            graphs_drop_idle(provided->engine.graphs, IDLE_GRAPH_SECONDS);
        }
        server_stop(listening);
    }
    provided->engine.stopping = true;
    jobs_stop(provided->jobs);
    renderer_stop(provided->renderer);
    connections_free(provided->connections);
    metrics_free(provided->metrics);
}

int main(int count, char **arguments)
{
    settings given = settings_parse(count, arguments);
    sigset_t stopping = prepare_process();
    json_auto_t *problem = NULL;
    service provided = {0};
    if (engine_open(&provided.engine, &given, &problem)) {
        serve(&provided, &stopping, &problem);
    }
    engine_close(&provided.engine);
    settings_free(&given);
    if (problem) {
        warnx("%s", json_member_text(problem, "detail"));
        return problem_status(problem) == 400 ? EXIT_USAGE : EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
