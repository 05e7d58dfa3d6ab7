# Vue and Svelte. pages/markup-code.ts writes their directives as the entries of a record.
library: components
language: javascript
aliases:
  - { name: "{$this,$self,$vm,$that}.{$axios,axios}", as: axios }
sources:
  - name: >-
      {$route,*.$route,vue-router.useRoute(),useRoute()}.{query,params,hash}
      {$page,$app/state.page}.{params,url.searchParams,url.hash}
    origin: client
    except: [path-traversal, ssrf]
  - name: "{useFetch,useLazyFetch,useAsyncData}().data"
    origin: client
    many: true
    except: [ssrf, open-redirect, path-traversal, argument-injection, prototype-pollution]
sinks:
  - { call: record.v-html= record.@html=, picks: trusted-html, untraced: any, weakness: xss }
  - { call: "record.:href=", when: { not: { test: looks-at-scheme } }, picks: script-address, weakness: xss }
summaries:
  # Vue I18n puts a message's values in as they are.
  - { call: "$t $tc *.{$t,$tc} vue-i18n.useI18n().t", passes: all, from: "1" }
fixes:
  xss: >-
    Show the value as text, which the framework escapes, or clean it with DOMPurify.sanitize() first. In a link, allow only
    http: and https: addresses.
examples:
  xss:
    fires:
      - |-
        --- Note.vue
        <template><p v-for="note in notes" :key="note.id" v-html="note.body" /></template>
        <script>
        export default {
          data: () => ({ notes: [] }),
          async mounted() { this.notes = await (await fetch("/api/notes")).json(); },
        };
        </script>
      - |-
        --- Page.vue
        <script setup lang="ts">
        import Note from "./Note.vue";
        const text = ref<string>("");
        onMounted(() => { text.value = useRoute().query.text; });
        </script>
        <template><Note :note-text="text" /></template>
        --- Note.vue
        <script setup>
        const props = defineProps(["noteText"]);
        const shown = computed(() => marked(props.noteText));
        </script>
        <template><p v-html="shown"></p></template>
      - |-
        --- Note.svelte
        <script>
          let notes = [];
          onMount(async () => { notes = await (await fetch("/api/notes")).json(); });
        </script>
        {#each notes as { body }, at (at)}<p>{@html body}</p>{/each}
      - |-
        --- Back.svelte
        <a href={$page.url.searchParams.get("from")}>Back</a>
    quiet:
      - |-
        --- Note.vue
        <template><p v-html="shown" /><p>{{ $route.query.text }}</p><p v-html="$t('intro')" /></template>
        <script>
        import DOMPurify from "dompurify";
        export default { computed: { shown() { return DOMPurify.sanitize(this.$route.query.text); } } };
        </script>
      - |-
        --- Note.svelte
        <script>
          export let text;
          $: shown = DOMPurify.sanitize(marked(text));
        </script>
        <p title="{'<a>'}">{text} {@html shown}</p>
