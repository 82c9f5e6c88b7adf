// The edges of a box, such as the voxel that is pointed at: light on dark, to show against any colour.

varying vec2 v_surface;
// The same in voxels, from a corner.
varying vec2 v_voxels;
// The box's centre, and the canvas's height.
uniform vec4 u_centre;
// Its size, and 1 if its edges are dashed, or 2 for only the circle within each face.
uniform vec4 u_size;
// Its colour, and how strongly that tints its faces.
uniform vec4 u_ink;

#ifdef VERTEX
layout(location = 0) in vec3 a_place;
layout(location = 2) in uvec4 a_form;

void main() {
    uint axis = a_form.x % 3u;
    v_surface = axis == 0u ? a_place.yz : axis == 1u ? a_place.xz : a_place.xy;
    vec3 size = abs(u_size.xyz);
    v_voxels = (v_surface + 0.5) * (axis == 0u ? size.yz : axis == 1u ? size.xz : size.xy);
    gl_Position = u_camera * vec4(u_centre.xyz + a_place * u_size.xyz, 1.0);
}

#else
void main() {
    vec2 inside = (0.5 - abs(v_surface)) / (fwidth(v_surface) + 1e-6);
    float pixels = min(inside.x, inside.y);
    float radius = length(v_surface);
    float to_ring = abs(0.49 - radius) / (fwidth(radius) + 1e-6) * 2.0;
    pixels = u_size.w > 1.5 ? to_ring : pixels;
    float width = max(1.2, u_centre.w / 420.0) * (1.0 + 0.5 * u_size.w);
    // A dash lies across each joint between voxels, so the corners are always drawn.
    float along = inside.x < inside.y ? v_voxels.y : v_voxels.x;
    float dash = 1.0 - mod(u_size.w, 2.0) * step(abs(fract(along) - 0.5), 0.22);
    float line = saturate(width - pixels + 0.5) * dash;
    float border = saturate(width * 1.8 - pixels + 0.5) * dash;
    vec4 ink = vec4(u_ink.rgb, 1.0);
    o_colour = mix(mix(ink * u_ink.a, vec4(0.02, 0.03, 0.05, 0.45), border), ink * 0.95, line);
}
#endif
