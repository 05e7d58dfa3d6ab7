apiVersion: v1
kind: ServiceAccount
metadata: { name: worker, namespace: sentinel }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: run-jobs, namespace: sentinel-runners }
rules:
  # `patch` marks a Job as taken over by the worker that resumes its run.
  - { apiGroups: [batch], resources: [jobs], verbs: [create, get, patch, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [list] }
  # A worker does not start unless jobs are shut in.
  - { apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: run-jobs, namespace: sentinel-runners }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: run-jobs }
subjects: [{ kind: ServiceAccount, name: worker, namespace: sentinel }]
