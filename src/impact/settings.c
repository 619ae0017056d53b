// Picks the tests for which a changed file counts without being imported: settings, the sources of
// built output, and the files that a config says to run everything for.
#include "base/glob.h"
#include "base/path.h"
#include "framework/detection.h"
#include "impact/decision.h"

static Change *changed_import_map(Decision *decision, Entry *folder, StrList names) {
    for (; folder && names.count; folder = disk_outer(&decision->disk, folder)) {
        for (size_t i = 0; i < names.count; i++) {
            Entry *map = disk_child(&decision->disk, folder, names.items[i]);
            Str other = json_string(json_get(disk_json(&decision->disk, map), "importMap"));
            if (other.len && !map->change) map = disk_find(&decision->disk, folder, other);
            if (map && map->change) return map->change;
        }
    }
    return NULL;
}

static Change *changed_settings(Decision *decision, const Vertex *vertex, const void *by_folder) {
    if (vertex->kind == VERTEX_TEXT) return NULL;
    Change *change = change_around(by_folder, vertex->entry);
    if (change || (vertex->kind != VERTEX_MODULE && vertex->kind != VERTEX_TYPES)) return change;
    const TypeConfig *config =
        packages_type_config(&decision->graph.packages, vertex->entry->parent);
    for (size_t i = 0; config && i < config->files.count; i++) {
        if (config->files.items[i]->change) return config->files.items[i]->change;
    }
    return changed_import_map(decision, vertex->entry->parent,
                              vertex->layer->resolver.loading->import_map_names);
}

static Change *changed_source(Decision *decision, const Vertex *vertex, const void *by_folder) {
    (void)decision;
    return vertex->kind == VERTEX_PACKAGE ? map_get(by_folder, vertex->entry->path) : NULL;
}

static void pick_by_name(Decision *decision, const Subject *subject, Change *change,
                         const char *words) {
    change->is_referenced = true;
    decision_pick(subject, change,
                  str_format(decision->arena, "%s %.*s", words,
                             STR_ARG(decision_name(decision, change->file))));
}

// A config that is gone is in no project's list any more.
static void pick_for_deleted_config(Decision *decision, Change *change) {
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        const Detection *detection = subject->file->project->framework->detection;
        bool is_config = str_is_any(change->file->name, detection->config_names) ||
                         str_is_any(change->file->name, detection->shared_config_names);
        if (is_config && path_is_inside(subject->file->path, change->file->parent->path))
            pick_by_name(decision, subject, change, "it was governed by");
    }
}

// A glob is tried on the whole path, and on the path from its own folder.
static Change *changed_trigger(Decision *decision, const Loading *loading) {
    for (size_t i = 0; i < loading->triggers.count; i++) {
        Trigger trigger = loading->triggers.items[i];
        Str pattern = str_skip(trigger.glob, str_starts_with(trigger.glob, S("./")) ? 2 : 0);
        const Glob *glob = glob_compile(decision->arena, pattern, GLOB_DOT | GLOB_PICOMATCH).glob;
        for (size_t j = 0; j < decision->graph.changes.count; j++) {
            Change *change = decision->graph.changes.items[j];
            Str path = change->file->path;
            if (!glob || glob_matches(glob, path) ||
                glob_matches(glob, path_relative(decision->arena, trigger.folder, path)))
                return change;
        }
    }
    return NULL;
}

static void pick_triggered(Decision *decision) {
    const LoadContext *context = NULL;
    Change *change = NULL;
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (subject->context != context)
            change = changed_trigger(decision, &subject->context->loading);
        context = subject->context;
        if (!change) continue;
        pick_by_name(decision, subject, change, "its config makes it depend on");
        subject->pick->is_forced = true;
    }
}

void settings_pick(Decision *decision) {
    Map settings = {0};
    Map sources = {0}; // by every folder around a change that a build may use
    for (size_t i = 0; i < decision->graph.changes.count; i++) {
        Change *change = decision->graph.changes.items[i];
        Entry *file = change->file;
        if (change->purpose == PURPOSE_SETTINGS)
            change_note(decision->arena, &settings,
                        entry_is_patch(file) ? disk_package_of(&decision->disk, file)
                                             : file->parent,
                        change);
        if (file->is_deleted) pick_for_deleted_config(decision, change);
        bool is_source = change->purpose != PURPOSE_INERT && change->purpose != PURPOSE_TEST &&
                         change->purpose != PURPOSE_SNAPSHOT;
        for (const Entry *folder = file->parent; is_source && folder; folder = folder->parent)
            change_note(decision->arena, &sources, folder, change);
    }
    decision_pick_by_rule(decision, (Rule){changed_settings, &settings, "is governed by", true});
    decision_pick_by_rule(decision, (Rule){changed_source, &sources, "holds", false});
    pick_triggered(decision);
}
