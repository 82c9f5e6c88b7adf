// A name over a head.

varying vec2 v_in_image;

#ifdef VERTEX
// Its lower left corner and its size, in clip space.
uniform vec4 u_rectangle;

void main() {
    vec2 corner = rectangle_corner();
    v_in_image = vec2(corner.x, 1.0 - corner.y);
    gl_Position = vec4(u_rectangle.xy + corner * u_rectangle.zw, 0.0, 1.0);
}

#else
uniform sampler2D u_image;

void main() {
    vec4 colour = texture(u_image, v_in_image);
    o_colour = vec4(colour.rgb * colour.a, colour.a);
}
#endif
