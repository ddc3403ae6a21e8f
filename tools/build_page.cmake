# Bundles the workbench's page from WEB into OUTPUT. Without npm or its packages all else still
# builds, and the next build tries again.
if(NOT EXISTS ${WEB}/node_modules/.package-lock.json
   OR NOT ${WEB}/node_modules/.package-lock.json IS_NEWER_THAN ${WEB}/package-lock.json)
  execute_process(COMMAND npm ci --ignore-scripts --no-audit --no-fund --fetch-retries=0
                  WORKING_DIRECTORY ${WEB} RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(WARNING "`npm ci` failed (${status}), so `timesmith serve` will have no page.")
    return()
  endif()
endif()
execute_process(COMMAND npm run --silent build -- --outdir=${OUTPUT}
                WORKING_DIRECTORY ${WEB} COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${WEB}/node_modules/@codemirror/view/LICENSE ${OUTPUT}/LICENSE.codemirror)
file(COPY_FILE ${WEB}/node_modules/node-diff3/LICENSE.md ${OUTPUT}/LICENSE.node-diff3)
