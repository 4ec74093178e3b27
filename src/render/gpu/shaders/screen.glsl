// One triangle that covers the target, for a shader that works a pixel at a time.
#ifdef VERTEX
void main() {
    gl_Position = clip_position(vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0), 0.5, 1.0);
}
#endif
