#include "renderer.hpp"

#include <array>
#include <limits>

namespace viewer {
namespace {

constexpr char const* vertex_shader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
uniform vec3 orbit;  // yaw, pitch, distance
uniform float aspect;
out vec3 eye_position;
out vec3 eye_normal;
out vec3 paint;

vec2 turn(vec2 v, float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * v; }

vec3 to_eye(vec3 v) {
  v.xz = turn(v.xz, orbit.x);
  v.yz = turn(v.yz, orbit.y);
  return v;
}

void main() {
  const float focal = 3.2, near = 0.1, far = 100.0;
  eye_position = to_eye(position + vec3(0.0, 0.8, 0.0)) - vec3(0.0, 0.0, orbit.z);
  eye_normal = to_eye(normal);
  paint = colour;
  float depth = -eye_position.z;
  gl_Position = vec4(eye_position.xy * focal / vec2(aspect, 1.0),
                     (depth * (far + near) - 2.0 * far * near) / (far - near), depth);
})";

constexpr char const* fragment_shader = R"(#version 330 core
in vec3 eye_position;
in vec3 eye_normal;
in vec3 paint;
out vec4 pixel;

void main() {
  vec3 normal = normalize(gl_FrontFacing ? eye_normal : -eye_normal);
  vec3 light = normalize(vec3(-0.4, 0.7, 0.6));
  float shine = pow(max(dot(normal, normalize(light - normalize(eye_position))), 0.0), 60.0);
  vec3 lit = paint * paint * (0.12 + 0.88 * max(dot(normal, light), 0.0)) + 0.35 * shine;
  pixel = vec4(sqrt(gl_FrontFacing ? lit : 0.5 * lit), 1.0);
})";

void attach_shader(GLuint program, GLenum stage, char const* source) {
  GLuint const shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

Renderer::Renderer() : program_(glCreateProgram()) {
  attach_shader(program_, GL_VERTEX_SHADER, vertex_shader);
  attach_shader(program_, GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw std::runtime_error(std::string("the shaders do not link: ") + log.data());
  }
  glGenVertexArrays(1, &vertex_array_);
}

void Renderer::draw(DrawnMesh const& mesh, Settings const& settings, int width, int height) const {
  if (3 * mesh.triangle_count > std::numeric_limits<GLsizei>::max()) {
    throw std::runtime_error("the mesh has too many triangles for one draw call");
  }
  glViewport(0, 0, width, height);
  glClearColor(0.08F, 0.08F, 0.12F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glPolygonMode(GL_FRONT_AND_BACK, settings.wireframe ? GL_LINE : GL_FILL);
  glUseProgram(program_);
  glUniform3f(glGetUniformLocation(program_, "orbit"), static_cast<float>(settings.yaw),
              static_cast<float>(settings.pitch), static_cast<float>(settings.distance));
  glUniform1f(glGetUniformLocation(program_, "aspect"),
              static_cast<float>(width) / static_cast<float>(height));

  glBindVertexArray(vertex_array_);
  GLuint location = 0;
  for (GLuint const buffer : {mesh.positions, mesh.normals, mesh.colours}) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location++);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.triangles);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * mesh.triangle_count), GL_UNSIGNED_INT, nullptr);
  check_gl("drawing");
}

}  // namespace viewer
