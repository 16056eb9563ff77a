#pragma once

// SDL2, OpenGL and Dear ImGui: all that depends on the platform.

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_opengl.h>
#include <imgui.h>
#include <imgui_impl_opengl2.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

namespace arena {

class Window {
 public:
  Window(const char* title, int width, int height) {
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
    window_ = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                               SDL_WINDOW_OPENGL);
    if (window_ != nullptr) context_ = SDL_GL_CreateContext(window_);
    if (context_ == nullptr) return;
    SDL_GL_SetSwapInterval(1);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetStyle().WindowBorderSize = 0;
    ImGui::GetStyle().FrameRounding = 3;
    ImGui::GetStyle().Colors[ImGuiCol_WindowBg] = {0.08f, 0.08f, 0.14f, 1};
    ImGui_ImplSDL2_InitForOpenGL(window_, context_);
    ImGui_ImplOpenGL2_Init();
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    if (context_ != nullptr) {
      ImGui_ImplOpenGL2_Shutdown();
      ImGui_ImplSDL2_Shutdown();
      ImGui::DestroyContext();
      SDL_GL_DeleteContext(context_);
    }
    SDL_Quit();
  }

  /// If not, `SDL_GetError` says why.
  [[nodiscard]] bool IsOpen() const { return context_ != nullptr; }

  /// Calls `onKey` for each key that went down. False once the player closes the window.
  template <class TOnKey>
  bool PollKeys(TOnKey onKey) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      ImGui_ImplSDL2_ProcessEvent(&event);
      if (event.type == SDL_QUIT) return false;
      if (event.type != SDL_KEYDOWN || event.key.repeat != 0) continue;
      if (event.key.keysym.scancode == SDL_SCANCODE_ESCAPE) return false;
      onKey(event.key.keysym.scancode);
    }
    return true;
  }

  static bool IsHeld(SDL_Scancode key) { return SDL_GetKeyboardState(nullptr)[key] != 0; }

  template <class TDraw>
  void DrawFrame(TDraw draw) {
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    draw();
    ImGui::Render();
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window_);
  }

 private:
  SDL_Window* window_ = nullptr;
  SDL_GLContext context_ = nullptr;
};

}  // namespace arena
