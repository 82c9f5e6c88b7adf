// The words on one sign.

varying vec2 v_in_image;
// The middle of the board, and how light the ink is.
uniform vec4 u_middle;

#ifdef VERTEX
// From the board's left edge to its right, and its height.
uniform vec4 u_across;

void main() {
    vec2 corner = rectangle_corner();
    v_in_image = vec2(corner.x, 1.0 - corner.y);
    corner -= 0.5;
    gl_Position = u_camera * vec4(u_middle.xyz + u_across.xyz * corner.x + vec3(0.0, u_across.w * corner.y, 0.0), 1.0);
}

#else
uniform sampler2D u_image;

void main() {
    float cover = texture(u_image, v_in_image).a * saturate((26.0 - length(u_middle.xyz)) / 6.0);
    o_colour = vec4(u_middle.www, 1.0) * cover;
}
#endif
