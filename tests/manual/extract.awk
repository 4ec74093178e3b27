# Makes a function of each block of C in the pages that it reads, and lists them for main.c.

BEGIN { print "#include \"host.h\"" > output }

$0 == "```c" {
    start = FNR + 1
    code = ""
    next
}

# The host's own error takes the place of a fragment's, so that main.c sees it.
start && $0 != "```" {
    code = code ($0 == "mote_error error;" ? "" : $0) "\n"
    next
}

start {
    name = "fragment_" (++count)
    place = "#line " start " \"" root "/" FILENAME "\"\n"
    if (code ~ /\nint main\(void\)/)
        print "#define main " name "\n" place code "#undef main" > output
    else if (code ~ /MOTE_GL_WEBGPU/)
        print "static int " name "(void) {\n#ifdef MOTE_HAS_WEBGPU\n" place code \
              "#else\nputs(\"skipped: there is no WebGPU\");\n#endif\nreturn 0;\n}" > output
    else if (code ~ /mote_gl_/)
        print "static int " name "(void) {\n#ifdef MOTE_HAS_GL\nif (open_window()) {\n" place code \
              "return glGetError() != GL_NO_ERROR;\n}\n#endif\n" \
              "puts(\"skipped: there is no OpenGL 4.3\");\nreturn 0;\n}" > output
    else
        print "static int " name "(void) {\n" place code "return 0;\n}" > output

    list = list "{\"" FILENAME ":" start "\", " name "},\n"
    start = 0
}

END { print "const fragment fragments[] = {\n" list "{0}};" > output }
