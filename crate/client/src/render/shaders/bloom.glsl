// Halos, in three passes: GATHER what glows, BLUR it, and FINISH by laying it over the picture.

varying vec2 v_in_image;

#ifdef VERTEX
void main() {
    v_in_image = rectangle_corner();
    gl_Position = vec4(v_in_image * 2.0 - 1.0, 0.0, 1.0);
}

#elif defined(FINISH)
uniform sampler2D u_image;
uniform sampler2D u_glow;

void main() {
    vec4 picture = texelFetch(u_image, ivec2(gl_FragCoord.xy), 0);
    vec4 glow = texture(u_glow, v_in_image);
    // Adding light to a bright day only gives white, so the halo also tints. It levels off, so that
    // one lamp has a halo and a wall of them does not blind.
    vec3 light = glow.rgb * (1.0 - picture.a) * 5.0 / (1.0 + 8.0 * glow.a);
    float strength = max(light.r, max(light.g, light.b));
    o_colour = vec4(picture.rgb * (1.0 - 0.8 * strength) + light * 1.1, 1.0);
}

#else
uniform sampler2D u_image;
// The size of a pixel of `u_image`.
uniform vec4 u_pixel;

vec4 tap(float x, float y) {
    vec4 colour = texture(u_image, v_in_image + vec2(x, y) * 0.85 * u_pixel.xy);
#ifdef GATHER
    // Squaring wins back the hue that a lamp's white core has lost.
    return vec4(colour.rgb * colour.rgb, 1.0) * colour.a;
#else
    return colour;
#endif
}

void main() {
    o_colour = (tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)) / 4.0;
}
#endif
