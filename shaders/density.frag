#version 330 core

// Colours one layer of bins. widgets/drawing/density_scene.cpp does the same without OpenGL.

// A texture's rows are the bins of one x.
uniform sampler2D cells;
uniform sampler2D ramp;

// Only offsets from the plot's corner come here, so single precision serves at any zoom.
uniform vec2 corner;
uniform vec2 binAtCorner;
uniform vec2 binsPerPixel;

uniform float low;
uniform float perUnit;
// The values of ColourScale::Curve.
uniform int curve;
uniform float bend;

// Transparent if empty bins show the layers beneath.
uniform vec4 emptyColour;

out vec4 colour;

float stretched(float share) {
    if (curve == 1) {
        return log(1.0 + share * (bend - 1.0)) / log(bend);
    }
    if (curve == 2) {
        return sqrt(share);
    }
    return curve == 3 ? asinh(share * bend) / asinh(bend) : share;
}

void main() {
    vec2 place = floor(binAtCorner + (gl_FragCoord.xy - corner) * binsPerPixel).yx;
    if (any(lessThan(place, vec2(0.0))) || any(greaterThanEqual(place, vec2(textureSize(cells, 0))))) {
        discard;
    }
    float value = texelFetch(cells, ivec2(place), 0).r;
    if (value < -1e38) {
        if (emptyColour.a == 0.0 || value < -3e38) {
            discard;
        }
        colour = emptyColour;
        return;
    }
    float position = stretched(clamp((value - low) * perUnit, 0.0, 1.0));
    int steps = textureSize(ramp, 0).x;
    colour = texelFetch(ramp, ivec2(clamp(int(position * float(steps)), 0, steps - 1), 0), 0);
}
