/* For the tutorial: a hidden OpenGL target, a ball, and a screenshot. */
#include <SDL.h>
#include <epoxy/gl.h>
#include <stdbool.h>

enum { SIZE = 256, TIERS = 3, RINGS = 48, SIDES = 96, CORNERS = RINGS * (SIDES + 1) * 2 };

static void require(bool fine, const char *problem) {
    if (!fine) {
        fprintf(stderr, "%s\n", problem);
        exit(1);
    }
}

static void feed(GLuint location, GLint size, size_t first) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, sizeof(float[5]),
                          (void *)(first * sizeof(float)));
}

/* A strip of CORNERS vertices. On a unit sphere the position is also the normal. */
static void upload_ball(GLuint position, GLuint normal, GLuint uv) {
    static float corners[CORNERS][5];
    for (int i = 0; i < CORNERS; i++) {
        float u = (float)(i / 2 % (SIDES + 1)) / SIDES;
        float v = (float)(i / 2 / (SIDES + 1) + i % 2) / RINGS;
        float around = 2 * M_PI * u, radius = sinf(M_PI * v);
        float corner[] = {radius * sinf(around), cosf(M_PI * v), radius * cosf(around), u, v};
        memcpy(corners[i], corner, sizeof corner);
    }
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    feed(position, 3, 0);
    feed(normal, 3, 0);
    feed(uv, 2, 3);
}

static void open_target(void) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL cannot start");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    require(window && SDL_GL_CreateContext(window), "there is no OpenGL 3.3");

    GLuint target, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, TIERS * SIZE, SIZE);
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_CULL_FACE);
    glClearColor(0.01f, 0.01f, 0.01f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void save(const char *path) {
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, TIERS * SIZE, SIZE, 24, SDL_PIXELFORMAT_RGB24);
    for (int y = 0; image && y < SIZE; y++)
        glReadPixels(0, SIZE - 1 - y, image->w, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     (char *)image->pixels + y * image->pitch);
    require(image && SDL_SaveBMP(image, path) == 0, "the frame cannot be saved");
}
