#version 330 core

// Marches one ray through a cube of coloured voxels. widgets/drawing/volume_scene.cpp does the same without OpenGL.

// Their colours are multiplied by their opacities, which are those of one step.
uniform sampler3D voxels;

// In the texture's coordinates: the first pixel's ray at the depth of the cube's middle, the steps to the next pixels,
// the step along a ray, and the part that is drawn.
uniform vec3 start;
uniform vec3 across;
uniform vec3 down;
uniform vec3 ahead;
uniform vec3 low;
uniform vec3 high;
// How many steps are taken at once.
uniform float stride;

out vec4 colour;

void main() {
    vec3 origin = start + (gl_FragCoord.x - 0.5) * across + (gl_FragCoord.y - 0.5) * down;
    vec3 entries = min((low - origin) / ahead, (high - origin) / ahead);
    vec3 exits = max((low - origin) / ahead, (high - origin) / ahead);
    float last = min(exits.x, min(exits.y, exits.z));

    colour = vec4(0.0);
    float depth = ceil(max(entries.x, max(entries.y, entries.z)) / stride) * stride;
    for (; depth < last && colour.a < 0.99; depth += stride) {
        vec4 voxel = textureLod(voxels, (origin + depth * ahead).zyx, 0.0);
        colour += (1.0 - colour.a) * voxel * stride / max(stride * voxel.a, 1.0);
    }
}
